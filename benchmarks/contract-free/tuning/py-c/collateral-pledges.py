import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

loans = pd.read_csv("data.csv")
# renewal_score is a collider, so it is ignored
loans = loans[["margin_bp", "risk_grade", "secured"]].dropna().astype({"risk_grade": int, "secured": int})

naive = smf.ols("margin_bp ~ secured", loans).fit(cov_type="HC1")
print(f"Raw gap, secured minus unsecured: {naive.params['secured']:.2f} bp\n")

# Compare within each grade, then average with the grades' shares of the book
cells = loans.groupby(["risk_grade", "secured"])["margin_bp"].agg(["mean", "var", "count"]).unstack()
strata = pd.DataFrame({
    "share": cells["count"].sum(axis=1) / len(loans),
    "p_secured": cells["count"][1] / cells["count"].sum(axis=1),
    "difference": cells["mean"][1] - cells["mean"][0],
    "variance": (cells["var"] / cells["count"]).sum(axis=1),
})
print(strata.round(3))

ate = (strata["share"] * strata["difference"]).sum()
se = np.sqrt((strata["share"] ** 2 * strata["variance"]).sum())
print(f"\nAverage treatment effect: {ate:.2f} bp")
print(f"95% confidence interval: ({ate - 1.96 * se:.2f}, {ate + 1.96 * se:.2f})")

check = smf.ols("margin_bp ~ secured + C(risk_grade)", loans).fit(cov_type="HC1")
print(f"\nCross-check, OLS with grade dummies: {check.params['secured']:.2f} bp")
