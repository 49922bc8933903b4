import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

# Centre the running variable on the pass mark
df["score_c"] = df["exit_score"] - 60

# Donut RD: keep scores within 10 points, drop those within 1.5
donut = df[(df["score_c"].abs() > 1.5) & (df["score_c"].abs() <= 10)]

# Separate line on each side, uniform kernel, robust standard errors.
# The coefficient on `diploma` is the jump in log earnings at the threshold.
model = smf.ols("log_earnings ~ diploma * score_c", data=donut).fit(cov_type="HC1")
print(model.summary())
