import subprocess
import sys

import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

CUTOFF = 140

raw = pd.read_csv("data.csv")
# self_rated_health is measured after the outcome, so it is neither a control
# nor a reason to drop a row.
df = raw.dropna(subset=["systolic", "weight_change"])
print(f"Using {len(df)} of {len(raw)} rows")

rd = rdrobust(y=df["weight_change"], x=df["systolic"], c=CUTOFF,
              p=1, kernel="triangular", bwselect="mserd")
print(rd)

h = rd.bws.iloc[0, 0]
print(f"MSE-optimal bandwidth: {h:.2f}")
print(f"Conventional estimate: {rd.coef.iloc[0, 0]:.4f}")
print(f"Effect of the letter (bias-corrected): {rd.coef.iloc[2, 0]:.4f} kg")
print(f"Robust standard error: {rd.se.iloc[2, 0]:.4f}")
print(f"Robust 95% CI: [{rd.ci.iloc[2, 0]:.4f}, {rd.ci.iloc[2, 1]:.4f}]")

print("\nPlacebo cutoffs (should be near zero)")
for c, part in [(128, df[df["systolic"] < CUTOFF]), (152, df[df["systolic"] >= CUTOFF])]:
    try:
        p = rdrobust(y=part["weight_change"], x=part["systolic"], c=c)
        print(f"  c = {c}: {p.coef.iloc[2, 0]:.3f} (p = {p.pv.iloc[2, 0]:.3f})")
    except Exception as err:
        print(f"  c = {c}: could not be estimated ({err})")
