import pandas as pd
from rdrobust import rdrobust
import statsmodels.formula.api as smf

# next_job_rating is a consequence of the treatment, so it is neither used nor required
df = pd.read_csv("data.csv", usecols=["age", "long_benefit", "weeks_out"]).dropna()
df["age_c"] = df["age"] - 50
window = df.query("-4 <= age_c <= 4")

# The coefficient on long_benefit is the jump at age 50
fit = smf.ols("weeks_out ~ long_benefit * age_c", data=window).fit(cov_type="HC1")
print(fit.summary())

# Optional cross-check with a data-driven bandwidth and triangular kernel
try:
    print("\nCross-check (rdrobust defaults):")
    print(rdrobust(y=df["weeks_out"], x=df["age"], c=50, masspoints="off"))
except Exception as e:
    print("rdrobust check skipped:", e)
