import warnings

import pandas as pd
from linearmodels.panel import PanelOLS

warnings.filterwarnings("ignore")

panel = pd.read_csv("data.csv").set_index(["ticker", "month"])

# Two-way fixed effects, holding volatility constant
model = PanelOLS.from_formula(
    "spread_bp ~ wide_tick + volatility + EntityEffects + TimeEffects", data=panel
)

try:
    res = model.fit(cov_type="clustered", cluster_entity=True)
except Exception:
    res = model.fit(cov_type="robust")

print(res)

with open("did_results.txt", "w") as f:
    f.write(str(res.summary))
