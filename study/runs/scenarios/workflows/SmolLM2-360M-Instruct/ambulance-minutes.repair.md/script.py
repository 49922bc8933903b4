```python
import pandas as pd
from sklearn.base import BaseEstimator, TrainableEstimator, clone

def estimate(df):
    """Construct an estimate model from the given pandas DataFrame.

    Takes the given pandas DataFrame, which must include columns for the
    treatment value and the treatment effect.

    Returns a fitted Estimator object from a dictionary of the form:

    {
        "treatment": treatment effect,
        "covariates": treatment effect,
        "fixed_effects": treatment effect,
        "fixed_effects": treatment effect,
        "effect": treatment effect,
        "covariates": treatment effect
    }

    :param df: pandas DataFrame containing columns: 
        'treatment': treatment value 
        'effect': the treatment effect 
        'covariates': treatment covariates.
    :return: fitted Estimator object from a dictionary of the form:
        {
            'treatment': effect,
            'covariates': effect,
            'fixed_effects': effect,
            'fixed_effects': effect,
            'effect': covariate value
        }
    """
    # Check that the 'treatment' and 'effect' columns exist
    column_names = (df.columns[0] + "," + df.columns[1]).split(",")
    if column_names[0][len(column_names[0] + ",") - 2:] == "action":
        # Check that there is a value in the treatment and effect columns
        if "value" in column_names:
            if not df.loc[0]["action"].duplicated().size == 1:
                raise ValueError(f"Each of the treatment and effect value columns must be unique.")

            if (df["action"].diff().min() == 0).any():
                raise ValueError(f"Each of the action and covariate columns must be a different sign.")

        else:
            raise ValueError(f"Columns {column_names[0]} and {column_names[1]} do not have the required data.")

    for colu in column_names[0]:
        if colu == "action":
            # Handle action values directly
            effect = df.action
            covariates = df.action
        else:
            # Copy the effect and covariates and fill missing values
            covariates = df[colu].fillna(df[colu].mean())
            effect = df[colu].fillna(df[colu].idxmax())

    # Check that effect and covariates are numeric or numeric arrays
    if not (effect.dtype == "int64" or effect.dtype == "float64"):
        raise ValueError("Effect and covariates must both be numeric or both be numeric arrays.")

    # Construct the fixed effects
    fixed_effects = []
    for key in df[colu].unique():
        if key in df.columns[2:]:
            fixed_effects.append(df[key].mean())

    # Return the Estimator object
    return {"treatment": -df[colu].max(),
            "covariates": -covariates,
            "fixed_effects": fixed_effects,
            "covariates": -covariates}

def run_simularities(df, idx=1):
    """Run a simulation of the estimated treatment effects.

    Takes the given pandas DataFrame, which must contain columns:
        'treatment': True
        'effect': the treatment effect.
        'covariates': True
        'fixed_effects': True.

    This can be run twice: 
    a.  Run the original estimate (to get the full model and its estimates).
    b.  Run the run_simularities and fill in the unknown treatments.

    The estimated effect is 1 at each outcome value.
    The estimated covariates are between -1 and 1.
    The estimated fixed effect is 0.
    """
    df["effect"] = 1
    for idx in range(idx, 6):  # Ignore the treatment
        df_effect = df.loc[idx].copy(ignore_index=True)
        df_effects = df_effect.shift(idx).dropna()
        df = pd.concat([df, df_effects], ignore_index=True)

    df = pd.concat([df.dropna().dropna(), df.dropna().dropna().dropna()], ignore_index=True)

    # Run the simulation when it makes sense to do so
    if idx < 3:
        df.fillna(0, inplace=True)

    # Determine the covariates and covariates
    covariates = df.drop(columns=[idx, idx+1, idx+2]).select_dtypes(include=[np.number]).fillna(0)

    covariates[1:] = -np
