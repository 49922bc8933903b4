import pandas as pd
from statsmodels.formula.api import ols

trial = pd.read_csv("data.csv")

# Randomisation was within clinics, at different rates
print(trial.groupby("clinic").agg(
    patients=("reminders", "size"),
    share_texted=("reminders", "mean"),
    mean_doses=("doses_taken", "mean"),
).round(2))

model = ols("doses_taken ~ reminders + C(clinic)", data=trial).fit()
print(model.summary())
