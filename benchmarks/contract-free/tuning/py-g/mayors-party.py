import subprocess
import sys

import matplotlib.pyplot as plt
import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

CUTOFF = 50

df = pd.read_csv("data.csv").dropna(subset=["left_vote", "log_spending"])
assert ((df["left_vote"] >= CUTOFF) == (df["left_mayor"] == 1)).all(), "design is not sharp"

y, x = df["log_spending"], df["left_vote"]

# Local linear, triangular kernel, one common MSE-optimal bandwidth
rd = rdrobust(y=y, x=x, c=CUTOFF, p=1, q=2, kernel="triangular", bwselect="mserd")
print(rd)

h = rd.bws.iloc[0, 0]
tau_bc = rd.coef.loc["Bias-Corrected"].iloc[0]
se_rb = rd.se.loc["Robust"].iloc[0]
lo, hi = rd.ci.loc["Robust"]

print("Effect of a left mayor on log spending per head")
print(f"  MSE-optimal bandwidth:   {h:.2f}")
print(f"  Conventional estimate:   {rd.coef.iloc[0, 0]:.4f}")
print(f"  Bias-corrected estimate: {tau_bc:.4f}")
print(f"  Robust standard error:   {se_rb:.4f}")
print(f"  Robust 95% CI:           [{lo:.4f}, {hi:.4f}]")

print("\nPlacebo cutoffs (one side of the data only)")
for c, keep in [(40, x < CUTOFF), (60, x >= CUTOFF)]:
    try:
        p = rdrobust(y=y[keep], x=x[keep], c=c)
        print(f"  c = {c}: {p.coef.iloc[2, 0]:.4f} (p = {p.pv.iloc[2, 0]:.3f})")
    except Exception as e:
        print(f"  c = {c}: failed ({e})")

binned = df.groupby((x - CUTOFF) // 2)[["left_vote", "log_spending"]].mean()
plt.scatter(binned["left_vote"], binned["log_spending"], s=18)
plt.axvline(CUTOFF, color="red", linestyle="--")
plt.xlabel("Left vote share (%)")
plt.ylabel("Log spending per head")
plt.savefig("rd_plot.png", dpi=120)
