import pandas as pd
import statsmodels.api as sm

try:
    df = pd.read_csv("data.csv")

    # Adjust for background characteristics; solo_hours is a mediator and is excluded
    controls = ["experience", "job_level", "forum_posts"]
    X = sm.add_constant(df[["remote"] + controls])
    fit = sm.OLS(df["log_pay"], X).fit(cov_type="HC3")

    print(round(fit.params["remote"], 4))
except Exception as e:
    print(f"Error: {e}")
