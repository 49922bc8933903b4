import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")

# identifiers for the three sets of two-way fixed effects
df["district_sex"] = df.groupby(["district", "girls"]).ngroup()
df["district_year"] = df.groupby(["district", "school_year"]).ngroup()
df["sex_year"] = df.groupby(["girls", "school_year"]).ngroup()

# Triple difference. District-year effects take out road paving,
# sex-year effects take out the national catch-up of girls.
model = pf.feols(
    "enrolment ~ bicycles | district_sex + district_year + sex_year",
    data=df,
    vcov={"CRV1": "district_year"},
)
model.summary()
