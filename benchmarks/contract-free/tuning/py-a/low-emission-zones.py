import warnings

import pandas as pd
from linearmodels.panel import PanelOLS

warnings.filterwarnings("ignore")

df = pd.read_csv("data.csv")
print("Monitors by year of adoption:")
print(df.groupby("zone_year")["monitor"].nunique().to_string())

panel = df.set_index(["monitor", "year"])

# Difference-in-differences with monitor and year effects
did = PanelOLS.from_formula("nitrogen_dioxide ~ 1 + zone + EntityEffects + TimeEffects", data=panel)
try:
    res = did.fit(cov_type="clustered", cluster_entity=True)
except Exception:
    res = did.fit(cov_type="robust")

print(res)

with open("did_summary.txt", "w") as f:
    f.write(str(res.summary))
