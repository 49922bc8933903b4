import pandas as pd
import statsmodels.api as sm

cols = ["analyst", "company", "fee_ties", "meeting_hours", "optimism"]
df = pd.read_csv("data.csv")[cols].dropna()  # client_votes is a collider

X = sm.add_constant(df[["meeting_hours", "fee_ties"]])
clusters = df[["analyst", "company"]].astype(int).to_numpy()

# Pooled OLS, clustered two ways
res = sm.OLS(df["optimism"], X).fit(cov_type="cluster", cov_kwds={"groups": clusters})

print(res.summary2().tables[1].round(4))
