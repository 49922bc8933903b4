import pandas as pd
from linearmodels.iv import IV2SLS, compare

needed = ["recovery", "response_minutes", "crews_busy", "road_traffic"]

# stay_days comes after both treatment and outcome: leave it out
calls = pd.read_csv("data.csv")[needed].dropna()

specs = {
    "OLS": "recovery ~ 1 + road_traffic + response_minutes",
    "First stage": "response_minutes ~ 1 + road_traffic + crews_busy",
    "2SLS": "recovery ~ 1 + road_traffic + [response_minutes ~ crews_busy]",
}
fits = {name: IV2SLS.from_formula(f, calls).fit(cov_type="robust") for name, f in specs.items()}

print(compare(fits, precision="std_errors"))
