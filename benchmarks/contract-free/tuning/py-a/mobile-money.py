import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

hh = pd.read_csv("data.csv")

# transfers lies on the causal path, so only the two confounders enter
rhs = "assets + walk_minutes"
e = smf.logit(f"account ~ {rhs}", hh).fit(disp=False).predict(hh)
mu1 = smf.ols(f"log_consumption ~ {rhs}", hh[hh.account == 1]).fit().predict(hh)
mu0 = smf.ols(f"log_consumption ~ {rhs}", hh[hh.account == 0]).fit().predict(hh)

a, y = hh.account, hh.log_consumption
odds = e / (1 - e)

# Doubly robust score for the effect on the treated
score = a * (mu1 - mu0) + a * (y - mu1) - (1 - a) * odds * (y - mu0)
att = score.sum() / a.sum()
influence = (score - a * att) / a.mean()
se = influence.std() / np.sqrt(len(hh))

table = pd.DataFrame(
    {
        "estimate": [y[a == 1].mean() - y[a == 0].mean(), (mu1 - mu0)[a == 1].mean(), att],
        "std_err": [np.nan, np.nan, se],
    },
    index=["Naive difference", "Outcome regression", "Doubly robust ATT"],
)
print(table.round(4))
table.to_csv("estimates.csv")
