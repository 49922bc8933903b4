"""Price elasticity of demand for fish, with wave height as the instrument."""
import pandas as pd
import statsmodels.api as sm

try:
    fish = pd.read_csv("data.csv")
    weather = ["rain_ashore", "air_temperature"]

    # Stage 1: rough seas shift supply, and so the price
    Z = sm.add_constant(fish[["wave_height"] + weather])
    stage1 = sm.OLS(fish["log_price"], Z).fit(cov_type="HC1")
    print("Stage 1")
    print(stage1.summary().tables[1])
    print("Instrument F statistic: %.1f" % stage1.tvalues["wave_height"] ** 2)

    # Stage 2: quantity on the predicted price
    fish["price_hat"] = stage1.fittedvalues
    X = sm.add_constant(fish[["price_hat"] + weather])
    stage2 = sm.OLS(fish["log_sold"], X).fit(cov_type="HC1")
    print("\nStage 2")
    print(stage2.summary().tables[1])

    print("\nElasticity of demand (2SLS): %.4f" % stage2.params["price_hat"])
    print("Robust SE: %.4f" % stage2.bse["price_hat"])
except Exception as err:
    print("The analysis failed:", err)
