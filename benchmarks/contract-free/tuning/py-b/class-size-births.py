import pandas as pd
import statsmodels.api as sm
from linearmodels.iv import IV2SLS, compare

schools = pd.read_csv("data.csv")

y = schools["reading"]
controls = sm.add_constant(schools[["newcomers", "noise_level"]])

ols = IV2SLS(y, controls.join(schools["class_size"]), None, None).fit(cov_type="robust")
tsls = IV2SLS(y, controls, schools["class_size"], schools["birth_surplus"]).fit(cov_type="robust")

print(tsls.first_stage.diagnostics[["partial.rsquared", "f.stat", "f.pval"]])
print(compare({"OLS": ols, "2SLS": tsls}, precision="std_errors"))

print("\nEffect of one more pupil on reading score (IV): %.4f" % tsls.params["class_size"])
