import traceback

import pandas as pd
import statsmodels.formula.api as smf
from scipy.stats import ttest_ind

COVARIATES = ["card_payments", "overdraft_days"]

try:
    df = pd.read_csv("data.csv")
    on, off = df[df.round_ups == 1], df[df.round_ups == 0]
    print(f"Treated: {len(on)}, control: {len(off)}\n")

    print("1. Covariate balance")
    for v in COVARIATES:
        p = ttest_ind(on[v], off[v], equal_var=False).pvalue
        print(f"   {v:<15} {on[v].mean():7.2f} vs {off[v].mean():7.2f}  p={p:.3f}")
        df[v + "_c"] = df[v] - df[v].mean()

    print("\n2. Unadjusted difference in means")
    simple = smf.ols("savings ~ round_ups", data=df).fit(cov_type="HC2")
    print(f"   {simple.params['round_ups']:.2f} (SE {simple.bse['round_ups']:.2f})")

    # With centred covariates the main effect is the average effect (Lin 2013)
    print("\n3. Pre-specified model with interactions")
    lin = smf.ols("savings ~ round_ups * (card_payments_c + overdraft_days_c)", data=df).fit(cov_type="HC2")
    print(lin.summary().tables[1])

    answer = f"Average treatment effect: {lin.params['round_ups']:.2f} (HC2 SE {lin.bse['round_ups']:.2f})"
    print("\n" + answer)
    with open("ate.txt", "w") as fh:
        fh.write(answer + "\n")
except Exception:
    traceback.print_exc()
