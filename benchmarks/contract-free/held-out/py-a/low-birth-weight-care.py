import subprocess
import sys

import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

babies = pd.read_csv("data.csv")

try:
    # Sharp RD: local linear, triangular kernel, bandwidth of 160 grams
    rd = rdrobust(
        y=babies["development"],
        x=babies["weight_grams"],
        c=1500,
        p=1,
        h=160,
        kernel="triangular",
        vce="hc1",
    )
    # The conventional row has no bias correction
    effect = rd.coef.iloc[0, 0]
    print(f"Babies in the window: {sum(rd.N_h)}")
    print(f"Effect of extra care on development: {effect:.2f} points (SE = {rd.se.iloc[0, 0]:.2f})")
except Exception as err:
    print("Could not estimate the discontinuity:", err)
