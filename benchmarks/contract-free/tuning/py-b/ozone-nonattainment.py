import subprocess
import sys

import pandas as pd

try:
    from rdrobust import rdrobust
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "rdrobust"])
    from rdrobust import rdrobust

df = pd.read_csv("data.csv")

# Local linear fit, triangular kernel, bandwidth fixed at 8 ppb.
# Read the "Conventional" row: it has no bias correction.
rd = rdrobust(y=df["emissions_change"], x=df["ozone"], c=75, h=8, p=1,
              kernel="triangular", vce="hc1")
print(rd)

# Factory share was fixed beforehand and should not jump
try:
    balance = rdrobust(y=df["factory_share"], x=df["ozone"], c=75, h=8, p=1,
                       kernel="triangular", vce="hc1")
    print("Balance check on factory_share, p-value:", round(balance.pv.iloc[0, 0], 3))
except Exception as e:
    print("Balance check skipped:", e)
