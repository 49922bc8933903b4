import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna()
rhs = "log_sales + founder_stake + foreign_sales"
D, Y = df["large_auditor"], df["accruals"]

# Treatment model and one outcome model per arm
e = smf.logit(f"large_auditor ~ {rhs}", df).fit(disp=False).predict(df)
m1 = smf.ols(f"accruals ~ {rhs}", df[D == 1]).fit().predict(df)
m0 = smf.ols(f"accruals ~ {rhs}", df[D == 0]).fit().predict(df)

# Augmented inverse-probability-weighted score; its mean is the ATE
df["aipw"] = (m1 + D * (Y - m1) / e) - (m0 + (1 - D) * (Y - m0) / (1 - e))

print(smf.ols("aipw ~ 1", df).fit(cov_type="HC1").summary().tables[1])
