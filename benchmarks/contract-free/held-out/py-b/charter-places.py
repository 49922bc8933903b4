import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

pupils = pd.read_csv("data.csv")

# Odds of winning differ by campus, so every model has campus fixed effects
print(pupils.groupby("campus")[["won_place", "attended"]].mean().round(2))

# Balance: the offer should not predict the earlier score
balance = smf.ols("prior_score ~ won_place + C(campus)", data=pupils).fit(cov_type="HC1")
print(f"\nBalance on prior_score: p = {balance.pvalues['won_place']:.3f}\n")

# 2SLS; prior_score is pre-lottery and improves precision
model = IV2SLS.from_formula(
    "maths ~ 1 + prior_score + C(campus) + [attended ~ won_place]", data=pupils
)
result = model.fit(cov_type="robust")

try:
    print(result.first_stage.diagnostics[["partial.rsquared", "f.stat", "f.pval"]])
except Exception:
    pass

print(result.summary)
