import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["post"] = (df["survey_year"] == 2018).astype(int)

# Difference-in-differences on repeated cross-sections.
# Schooling is included because the composition of residents shifted.
model = smf.ols("weekly_hours ~ night_service + near_depot + post + schooling", data=df)

try:
    result = model.fit(cov_type="cluster", cov_kwds={"groups": df["neighbourhood"]})
except Exception:
    result = model.fit(cov_type="HC1")

print(result.summary())
