import pandas as pd
from linearmodels.iv import IV2SLS, compare

fish = pd.read_csv("data.csv")
fish["const"] = 1.0
weather = ["const", "rain_ashore", "air_temperature"]

# OLS benchmark: mixes up supply and demand
ols = IV2SLS(fish["log_sold"], fish[weather + ["log_price"]], None, None).fit(cov_type="robust")

# Offshore waves shift supply only, which traces out the demand curve
iv = IV2SLS(
    dependent=fish["log_sold"],
    exog=fish[weather],
    endog=fish["log_price"],
    instruments=fish["wave_height"],
).fit(cov_type="robust")

print(iv.first_stage)
print(compare({"OLS": ols, "2SLS": iv}, precision="std_errors"))
