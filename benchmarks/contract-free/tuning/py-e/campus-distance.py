import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

# father_education affects earnings directly, so it cannot be an instrument
controls = "town_size + siblings_born + father_education"

ols = smf.ols(f"log_earnings ~ education + {controls}", data=df).fit(cov_type="HC1")

stage1 = smf.ols(f"education ~ local_places + {controls}", data=df).fit(cov_type="HC1")
df["education_hat"] = stage1.fittedvalues

stage2 = smf.ols(f"log_earnings ~ education_hat + {controls}", data=df).fit(cov_type="HC1")

print("OLS (biased by ability): %.4f" % ols.params["education"])
print("First-stage coefficient on local_places: %.4f" % stage1.params["local_places"])
print("First-stage F: %.1f" % stage1.tvalues["local_places"] ** 2)
print()
print("2SLS return to one more year of education: %.4f" % stage2.params["education_hat"])
print("Heteroskedasticity-robust SE: %.4f" % stage2.bse["education_hat"])
