import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold

warnings.filterwarnings("ignore")

df = pd.read_csv("data.csv")
X = df.filter(like="bureau_").to_numpy()
d = df["credit_limit"].to_numpy()
y = df["spending"].to_numpy(dtype=float)

# Double machine learning: cross-fitted lasso for treatment and outcome
d_res = np.zeros(len(df))
y_res = np.zeros(len(df))
for k, (train, test) in enumerate(KFold(n_splits=5, shuffle=True, random_state=0).split(X), 1):
    lasso_d = LassoCV(cv=5).fit(X[train], d[train])
    lasso_y = LassoCV(cv=5).fit(X[train], y[train])
    d_res[test] = d[test] - lasso_d.predict(X[test])
    y_res[test] = y[test] - lasso_y.predict(X[test])
    print(f"Fold {k}: kept {np.count_nonzero(lasso_d.coef_)} items for the limit, "
          f"{np.count_nonzero(lasso_y.coef_)} for spending")

final = sm.OLS(y_res, pd.DataFrame({"credit_limit": d_res})).fit(cov_type="HC1")
print()
print(final.summary(yname="spending", title="Double machine learning, partially linear model"))
