import json
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv").dropna(subset=["credits", "scholarship", "exam_score"])
df = df.assign(x=df["exam_score"] - 70)
df = df[df["x"].abs() < 10]
fit = smf.wls("credits ~ scholarship * x", df, weights=1 - df["x"].abs() / 10).fit(cov_type="HC1")

with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.params["scholarship"]), "se": float(fit.bse["scholarship"])}, f)
