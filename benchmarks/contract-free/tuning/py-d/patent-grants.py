import pandas as pd
import pyfixest as pf

apps = pd.read_csv("data.csv")

# Examiner-leniency design: allowance instruments for granted, within division
iv = pf.feols(
    "log_capital ~ 1 | division | granted ~ allowance",
    data=apps,
    vcov={"CRV1": "division"},
)
iv.summary()

first_stage = pf.feols("granted ~ allowance | division", data=apps, vcov={"CRV1": "division"})
first_stage.summary()
