import subprocess
import sys

import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

CUTOFF = 140


def main():
    raw = pd.read_csv("data.csv")
    # self_rated_health is a collider: do not adjust for it or drop rows because of it
    df = raw.dropna(subset=["systolic", "weight_change"])
    print(f"Using {len(df)} of {len(raw)} rows")

    rd = rdrobust(y=df["weight_change"], x=df["systolic"], c=CUTOFF,
                  p=1, kernel="triangular", bwselect="mserd")
    print(rd)

    h = rd.bws.iloc[0, 0]
    print(f"MSE-optimal bandwidth: {h:.2f}")
    print(f"Conventional estimate: {rd.coef.iloc[0, 0]:.4f}")
    print(f"Bias-corrected effect of the letter: {rd.coef.iloc[2, 0]:.4f} kg")
    print(f"Robust standard error: {rd.se.iloc[2, 0]:.4f}")
    print(f"Robust 95% CI: [{rd.ci.iloc[2, 0]:.4f}, {rd.ci.iloc[2, 1]:.4f}]")

    print("\nPlacebo cutoffs")
    for c, side in [(125, df[df.systolic < CUTOFF]), (155, df[df.systolic >= CUTOFF])]:
        p = rdrobust(y=side["weight_change"], x=side["systolic"], c=c)
        print(f"  at {c}: {p.coef.iloc[2, 0]:.3f} (p = {p.pv.iloc[2, 0]:.3f})")


if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        print(f"Analysis failed: {e}")
