import subprocess
import sys

import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

df = pd.read_csv("data.csv").dropna(subset=["systolic", "weight_change"])

# Sharp RD: local linear, triangular kernel, one MSE-optimal bandwidth
rd = rdrobust(y=df["weight_change"], x=df["systolic"], c=140, p=1,
              kernel="triangular", bwselect="mserd")
print(rd)

h = rd.bws.iloc[0, 0]
print(f"Bandwidth: {h:.2f} mmHg")
print(f"Conventional estimate: {rd.coef.iloc[0, 0]:.4f}")
print(f"Bias-corrected effect of the letter: {rd.coef.iloc[2, 0]:.4f} kg")
print(f"Robust standard error: {rd.se.iloc[2, 0]:.4f}")

print("\nSensitivity to the bandwidth")
for k in (0.5, 1.5, 2.0):
    try:
        alt = rdrobust(y=df["weight_change"], x=df["systolic"], c=140, h=k * h)
        print(f"  {k} x h: {alt.coef.iloc[2, 0]:.4f} ({alt.se.iloc[2, 0]:.4f})")
    except Exception as e:
        print(f"  {k} x h: {e}")
