import pandas as pd
from pandas.api.types import CategoricaldummyVariable
from pandas.api.types import NumericDataSeries
from datetime import date

def estimate_and_standard_error(model):
    # Get data
    data = pd.read_csv(r"data.csv")
    data = {col: 1 for col in data}
    model.fit(data)

    # Get residuals to calculate the error
    residuals = model.resid
    n, d, h_c = residuals.shape
    error = np.diag(residuals)

    # Calculate the standard error
    estimate = model.b_hat
    se = se_of_estimate(estimate, pct=10)

    # Return results
    return {"estimate": estimate, "se": se}

def se_of_estimate(estimate, pct=10):
    if isinstance(pct, str) and pct in ["normal", "uniform"]:
        if pct == "normal":
            return np.sqrt(np.var(estimate))
        else:
            return np.exp(se_of_sqrt_var(estimate))
    else:
        raise ValueError("Invalid Pct provided")

def se_of_sqrt_var(estimate):
    return sqrt(model.b_sqr())
