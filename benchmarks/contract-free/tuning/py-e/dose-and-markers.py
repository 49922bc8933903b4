import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold, cross_val_predict

df = pd.read_csv("data.csv")
assays = df.filter(like="assay_")  # liver_enzyme is a mediator, so it stays out
y, dose = df["cholesterol"], df["dose_mg"]

naive = sm.OLS(y, sm.add_constant(dose)).fit()
print(f"Unadjusted slope: {naive.params['dose_mg']:.3f}")

# Double machine learning, partialling out with cross-fitted lassos
folds = KFold(n_splits=5, shuffle=True, random_state=0)
y_res = y - cross_val_predict(LassoCV(cv=5), assays, y, cv=folds)
d_res = dose - cross_val_predict(LassoCV(cv=5), assays, dose, cv=folds)
print(f"Out-of-fold R2: cholesterol {1 - y_res.var() / y.var():.2f}, dose {1 - d_res.var() / dose.var():.2f}")

final = sm.OLS(y_res, d_res).fit(cov_type="HC1")
theta, se = final.params.iloc[0], final.bse.iloc[0]
print(f"\nOne more mg changes cholesterol by {theta:.3f} ± {1.96 * se:.3f} mg/dL (95% interval)")

full = sm.OLS(y, sm.add_constant(pd.concat([dose, assays], axis=1))).fit(cov_type="HC1")
print(f"Check, OLS with all 30 assays: {full.params['dose_mg']:.3f}")
