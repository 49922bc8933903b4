import pandas as pd
import statsmodels.formula.api as smf

cutoff, h = 2.0, 0.45

# school_rank is not needed, so its gaps do not cost any rows
df = pd.read_csv("data.csv").dropna(subset=["credits_taken", "grade_average", "probation"])
df["dist"] = df["grade_average"] - cutoff
df["w"] = 1 - df["dist"].abs() / h
df = df[df["w"] > 1e-12]

fit = smf.wls("credits_taken ~ probation + dist + probation:dist", data=df, weights=df["w"]).fit(cov_type="HC1")

print(fit.params["probation"], fit.bse["probation"])
