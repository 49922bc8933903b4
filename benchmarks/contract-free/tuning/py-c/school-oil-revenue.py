"""Effect of per-pupil spending on graduation, with royalties as the instrument."""
import traceback

import pandas as pd
import pyfixest as pf

try:
    df = pd.read_csv("data.csv")
    vc = {"CRV1": "district"}

    fe = pf.feols("graduation ~ spending + teacher_pay | district + school_year", data=df, vcov=vc)
    fs = pf.feols("spending ~ royalties + teacher_pay | district + school_year", data=df, vcov=vc)
    iv = pf.feols(
        "graduation ~ teacher_pay | district + school_year | spending ~ royalties",
        data=df,
        vcov=vc,
    )

    print("Two-way fixed effects, no instrument")
    print(fe.tidy().round(4))
    print("\nFirst stage")
    print(fs.tidy().round(4))
    print("\nInstrumental variables")
    print(iv.tidy().round(4))

    b = iv.coef()["spending"]
    s = iv.se()["spending"]
    print(f"\nOne more thousand per pupil changes graduation by {b:.3f} percentage points (SE {s:.3f}).")

    iv.tidy().to_csv("iv_estimates.csv")
except Exception:
    traceback.print_exc()
