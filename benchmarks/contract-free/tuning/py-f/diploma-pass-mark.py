import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["score_c"] = df["exit_score"] - 60

# Donut RD: within 10 points of the mark, without the 1.5 points on either side of it
donut = df[(df["score_c"].abs() > 1.5) & (df["score_c"].abs() <= 10)]

# The coefficient on diploma is the jump at the pass mark
model = smf.ols("log_earnings ~ diploma * score_c", data=donut).fit(cov_type="HC1")
print(model.summary())
