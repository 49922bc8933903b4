import pandas as pd
import statsmodels.api as sm

try:
    df = pd.read_csv("data.csv")

    treatment = "pays_dividend"
    covariates = ["company_age", "brand_awareness", "press_mentions"]

    print("Covariate means by dividend status:")
    print(df.groupby(treatment)[covariates].mean().round(2))

    raw = sm.OLS(df["retail_share"], sm.add_constant(df[[treatment]])).fit(cov_type="HC3")
    print("\nRaw difference:", round(raw.params[treatment], 3))

    # Regression adjustment. With centred covariates and interactions,
    # the coefficient on the treatment is the mean effect over all companies.
    centred = df[covariates] - df[covariates].mean()
    interactions = centred.mul(df[treatment], axis=0).add_suffix("_x_dividend")
    X = sm.add_constant(pd.concat([df[treatment], centred, interactions], axis=1))
    adjusted = sm.OLS(df["retail_share"], X).fit(cov_type="HC3")

    print("Average treatment effect:", round(adjusted.params[treatment], 3), "percentage points")
    print("95% CI:", adjusted.conf_int().loc[treatment].round(3).tolist())
except FileNotFoundError:
    print("data.csv was not found in the working directory.")
except Exception as e:
    print(f"Error: {e}")
