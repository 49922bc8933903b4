import pandas as pd
import statsmodels.api as sm

trial = pd.read_csv("data.csv")

baseline = trial[["first_pain", "leg_strength", "walk_speed"]]
centred = baseline - baseline.mean()
interactions = centred.mul(trial["exercise"], axis=0).add_prefix("exercise_x_")

# With centred covariates, the coefficient on exercise is the mean effect over all patients
X = sm.add_constant(pd.concat([trial["exercise"], centred, interactions], axis=1))
fit = sm.OLS(trial["pain"], X).fit(cov_type="HC2")

print(fit.params["exercise"], fit.bse["exercise"])
