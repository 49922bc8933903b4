import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")

# Two-way fixed effects on the unbalanced panel, clustered by lender
fit = pf.feols("bad_loans ~ in_register | lender + year", data=df, vcov={"CRV1": "lender"})
fit.summary()

# Leads and lags relative to 2007, to look at pre-trends
try:
    dynamic = pf.feols("bad_loans ~ i(year, cooperative, ref=2007) | lender + year",
                       data=df, vcov={"CRV1": "lender"})
    print("\nPre-trend check:")
    print(dynamic.tidy().iloc[:, :4].round(3))
except Exception as e:
    print("Pre-trend check could not be run:", e)
