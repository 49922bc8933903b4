import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
assert df.groupby("household").size().nunique() == 1, "the demeaning needs a balanced panel"


def within(col):
    s = df[col]
    return (s - s.groupby(df["household"]).transform("mean")
            - s.groupby(df["round"]).transform("mean") + s.mean()).to_numpy()


y, x, z = within("child_hours"), within("remittances"), within("currency_gain")

# Just-identified IV after sweeping out household and round effects
beta = (z @ y) / (z @ x)

# Sandwich variance, clustered by household
scores = pd.Series(z * (y - beta * x)).groupby(df["household"]).sum()
G, N, K = len(scores), len(df), df["round"].nunique()
se = np.sqrt(G / (G - 1) * (N - 1) / (N - K) * (scores ** 2).sum()) / abs(z @ x)

print(beta, se)
