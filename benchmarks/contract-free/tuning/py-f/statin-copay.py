import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")

# claims_cost is a consequence of treatment and outcome, so it plays no part
needed = ["fund", "year", "admissions", "free_statins", "pensioner", "reforming"]
df = df[needed].dropna()
print("Rows used:", len(df))

# Triple difference with all two-way fixed effects
ddd = pf.feols("admissions ~ free_statins | fund^year + fund^pensioner + pensioner^year",
               data=df, vcov={"CRV1": "fund"})
ddd.summary()

print("\nTriple-difference estimate: %.3f admissions per 10,000 (SE %.3f)"
      % (ddd.coef()["free_statins"], ddd.se()["free_statins"]))

print("\nUnderlying double differences")
df["reform_post"] = df["reforming"] * (df["year"] >= 2016)
for label, value in [("pensioners", 1), ("working age", 0)]:
    try:
        m = pf.feols("admissions ~ reform_post | fund + year",
                     data=df[df["pensioner"] == value], vcov={"CRV1": "fund"})
        print("  %-12s %.3f (%.3f)" % (label, m.coef()["reform_post"], m.se()["reform_post"]))
    except Exception as err:
        print("  could not fit", label, err)
