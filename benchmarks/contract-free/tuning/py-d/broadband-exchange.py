import subprocess
import sys

try:
    import pyfixest as pf
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "pyfixest"])
    import pyfixest as pf

import pandas as pd

df = pd.read_csv("data.csv")

# Railway x year dummies, leaving out 2011 as the reference year
terms = []
for year in sorted(df["year"].unique()):
    if year != 2011:
        df[f"rail_{year}"] = df["on_railway"] * (df["year"] == year).astype(int)
        terms.append(f"rail_{year}")

es = pf.feols(
    "new_firms ~ " + " + ".join(terms) + " | municipality + year",
    data=df,
    vcov={"CRV1": "municipality"},
)
print(es.tidy().round(3).to_string())

b = es.coef()["rail_2015"]
se = es.se()["rail_2015"]
lo, hi = es.confint().loc["rail_2015"]
print(f"\nEffect of fibre in 2015 relative to 2011: {b:.3f} new firms per 10,000 residents")
print(f"Clustered standard error: {se:.3f}  (95% CI {lo:.3f} to {hi:.3f})")
