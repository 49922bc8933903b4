import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

fields = pd.read_csv("data.csv")
W = fields[["rainfall", "sand", "organic_matter"]]

learner = make_pipeline(StandardScaler(), PolynomialFeatures(2, include_bias=False), LinearRegression())
folds = KFold(n_splits=5, shuffle=True, random_state=42)

# Double machine learning: partial out the confounders with cross-fitting
y_res = fields["nitrate"] - cross_val_predict(learner, W, fields["nitrate"], cv=folds)
d_res = fields["nitrogen"] - cross_val_predict(learner, W, fields["nitrogen"], cv=folds)

final = sm.OLS(y_res, d_res).fit(cov_type="HC1")
print(final.summary())
