import pandas as pd
import statsmodels.api as sm

df = pd.read_csv("data.csv")

controls = ["town_size", "siblings_born"]
y = df["log_earnings"]

# Step 1: OLS benchmark, biased by unobserved ability
ols = sm.OLS(y, sm.add_constant(df[["education"] + controls])).fit(cov_type="HC1")
print("OLS return to schooling: %.4f" % ols.params["education"])

# Step 2: first stage. father_education has its own effect on earnings,
# so local_places is the only valid instrument.
stage1 = sm.OLS(df["education"], sm.add_constant(df[["local_places"] + controls])).fit(cov_type="HC1")
print("First-stage coefficient: %.4f, F = %.1f"
      % (stage1.params["local_places"], stage1.tvalues["local_places"] ** 2))
df["education_hat"] = stage1.fittedvalues

# Step 3: second stage
stage2 = sm.OLS(y, sm.add_constant(df[["education_hat"] + controls])).fit(cov_type="HC1")
print(stage2.summary())

print()
print("2SLS effect of one more year of education: %.4f" % stage2.params["education_hat"])
print("Robust standard error: %.4f" % stage2.bse["education_hat"])
