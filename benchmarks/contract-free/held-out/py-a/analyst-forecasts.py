import numpy as np
import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv")

# client_votes comes after the outcome, so it is neither a control nor a reason to drop rows
df = df.dropna(subset=["optimism", "meeting_hours", "fee_ties", "analyst", "company"])

X = sm.add_constant(df[["meeting_hours", "fee_ties"]])
groups = np.column_stack([pd.factorize(df["analyst"])[0], pd.factorize(df["company"])[0]])

results = sm.OLS(df["optimism"], X).fit(cov_type="cluster", cov_kwds={"groups": groups})

print(results.summary(title="Optimism, errors clustered by analyst and company"))
