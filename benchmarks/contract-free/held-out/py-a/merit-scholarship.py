import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

# Centre the score and keep students within 10 points of the cutoff
df["score_c"] = df["exam_score"] - 70
near = df[df["score_c"].abs() < 10].copy()

# Triangular kernel
near["w"] = 1 - near["score_c"].abs() / 10

# The coefficient on scholarship is the jump at the threshold
model = smf.wls("credits ~ scholarship * score_c", data=near, weights=near["w"]).fit(cov_type="HC1")
print(model.summary())
