import pandas as pd
from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["left_vote", "log_spending"])
y, x = df["log_spending"], df["left_vote"]

# Local linear, triangular kernel, one common MSE-optimal bandwidth
rd = rdrobust(y=y, x=x, c=50, p=1, kernel="triangular", bwselect="mserd")
print(rd)

h = rd.bws.iloc[0, 0]
print(f"Bandwidth: {h:.2f} points of the vote")
print(f"Conventional estimate: {rd.coef.iloc[0, 0]:.4f}")
print(f"Bias-corrected effect of a left mayor on log spending: {rd.coef.iloc[2, 0]:.4f}")
print(f"Robust standard error: {rd.se.iloc[2, 0]:.4f}")

print("\nSensitivity to the bandwidth:")
for k in (0.5, 1.5):
    try:
        alt = rdrobust(y=y, x=x, c=50, h=k * h)
        print(f"  {k} x h: {alt.coef.iloc[2, 0]:.4f} ({alt.se.iloc[2, 0]:.4f})")
    except Exception as e:
        print(f"  {k} x h: failed ({e})")
