import numpy as np
import pandas as pd
import statsmodels.api as sm

CUTOFF = 120
BANDWIDTH = 14

df = pd.read_csv("data.csv")
df["x"] = df["entrance_score"] - CUTOFF
df["above"] = (df["x"] >= 0).astype(float)
df["x_above"] = df["x"] * df["above"]

# Triangular kernel
local = df[df["x"].abs() < BANDWIDTH].copy()
w = 1 - np.abs(local["x"]) / BANDWIDTH
print("Observations in window:", len(local))

# Stage 1: attendance on passing the mark
Z = sm.add_constant(local[["above", "x", "x_above"]])
stage1 = sm.WLS(local["selective"], Z, weights=w).fit(cov_type="HC1")
print("Jump in attendance at the cutoff: %.3f (t = %.1f)" % (stage1.params["above"], stage1.tvalues["above"]))

# Stage 2: leaving score on predicted attendance
local["selective_hat"] = stage1.fittedvalues
X = sm.add_constant(local[["selective_hat", "x", "x_above"]])
stage2 = sm.WLS(local["leaving_score"], X, weights=w).fit(cov_type="HC1")

print()
print("Fuzzy RD estimate (LATE): %.3f points" % stage2.params["selective_hat"])
print("Robust standard error:    %.3f" % stage2.bse["selective_hat"])
print("p-value:                  %.4f" % stage2.pvalues["selective_hat"])
