import pandas as pd
import numpy as np

# Set up the data
df = pd.read_csv("data.csv")
df["effect"] = ((df["treatment"] > 0) - (df["treatment"] < df["effect"]))
df = pd.cut(df["effect"], 10, retmax=True)
df["effect"] = df["effect"].astype(int)

# Write the result directly to a json file
df.to_csv("result.json", index=False)

# Run the analysis on the real data
for idx in range(1, 6):
    if idx > 2:  # There are 6 non-treatment effects, including the treatment
        df_treatment = df.loc[:idx, df.columns]
        df_treatments = df.loc[idx:idx+1, df.columns]
        df_treatment = pd.concat([df_treatment, df_treatment.shift(1)], ignore_index=True)
        df_treatment = pd.crosstab(df_treatment["effect"], df_treatment["treatment"], rownames=[str(i) for i in range(idx)+1], colormode='hist').fillna(0)

        df_effects = df_treatment.shift(idx)
        df_effects = df_effects.shift(idx)
        df_effects = df_effects.dropna()
        df_effect = df_efforts.shift(idx)
        df_effect = df_effect.join(" ")

        result = {}
        result["estimate"] = df_efforts.sum()
        result["se"] = df_efforts.min() - df_efforts.max()
        result["estimand"] = df_efforts.min()
        result["treatment"] = df_effects.min()
        result["treatment"] = df_effects.max()
        result["residual"] = df_effects - df_efforts.min()
        result["effect"] = df_effects.max()
        result["covariates"] = df_efforts.max()
        result["fixed_effects"] = df_efforts.min()
        result["fixed_effects"] = df_efforts.max()
        for idx in range(1, 6):  # Ignore the treatment when there are more than two effects
            result[f"control_treatment"] = df_treatments.shape[idx-1]
        if idx == 2 and df.shape[1] == 3:
            result["control_covariates"] = df_treatment.shape[idx-1]
            result["control_fixed_effects"] = df_treatments.shape[idx-1]
        df = df.append(df_effect, ignore_index=True)

        # Run the analysis on the real data
        for idx in range(2, 6):
            df_effect = df_imp.loc[:idx, df.columns]
            df_effects = df_effect.shift(idx).join(" ")
            df = pd.concat([df, df_effects], ignore_index=True)
            df = df.dropna()
        result = df.join(result)
        result.to_csv("result.json", index=False)

    # Run the analysis on the simulated data
    df["effect"] = 0
    for idx in range(1, 6):  # Ignore the treatment when there are more than two effects
        df_effect = df.loc[:idx, df.columns]
        df_effects = df_effect.shift(idx).dropna()
        df = pd.concat([df, df_effects], ignore_index=True)
        df = df.dropna()

    # Run the simulation when it makes sense to do so
    df.fillna(0, inplace=True)

    estimate = df.min()
    se = df.max() - df.min()
    result["predict"] = estimate
    result["predict_se"] = se

    result["effect"] = df["effect"].min()
    result["effect_se"] = df["effect"].max()

    result["treatment"] = list(df["treatment"])
    result["effect"].unique()
    result["covariates"] = list(df["covariates"])
    result.to_json("result_0.json", orient="split")
