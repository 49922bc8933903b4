import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

# Front-door: (booked -> given) times (given -> mark, holding booked fixed)
m1 = smf.ols("hours_given ~ hours_booked", df).fit(cov_type="HC1")
m2 = smf.ols("exam_mark ~ hours_given + hours_booked", df).fit(cov_type="HC1")

a, b = m1.params["hours_booked"], m2.params["hours_given"]
effect = a * b
se = np.hypot(b * m1.bse["hours_booked"], a * m2.bse["hours_given"])  # delta method

print(round(effect, 4), round(se, 4))
