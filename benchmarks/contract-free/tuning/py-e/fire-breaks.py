import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

# Saturated model, so the effect may differ by fuel class
model = smf.ols("log_burnt ~ fire_break * C(fuel_class)", data=df).fit()

# Standardise: predict every compartment with and without a break, then average
with_break = model.predict(df.assign(fire_break=1))
without_break = model.predict(df.assign(fire_break=0))

print(round((with_break - without_break).mean(), 4))
