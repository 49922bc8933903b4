import pandas as pd
import statsmodels.formula.api as smf

pupils = pd.read_csv("data.csv").dropna()
pupils["after"] = (pupils.test_year == 2015).astype(int)
pupils["cohort_id"] = pupils.groupby(["school", "test_year"]).ngroup()

# Difference-in-differences, adjusting for the shift in family income.
# The coefficient on trust_school:after is the effect of uniforms.
model = smf.ols("reading ~ trust_school * after + family_income", data=pupils)
results = model.fit(cov_type="cluster", cov_kwds={"groups": pupils["cohort_id"]})

print(results.summary())
