import pandas as pd
from linearmodels.panel import PanelOLS

# complaints is post-treatment: neither a control nor a reason to drop a row
df = pd.read_csv("data.csv").drop(columns="complaints")
df = df.dropna(subset=["catchment", "birth_year", "birth_weight", "small_ward"])
df["birth_year"] = df["birth_year"].astype(int)

# One interaction per year, with 2005 as the base
dummies = []
for yr in range(2001, 2011):
    if yr == 2005:
        continue
    name = f"small_x_{yr}"
    df[name] = df["small_ward"] * (df["birth_year"] == yr)
    dummies.append(name)

panel = df.set_index(["catchment", "birth_year"])

try:
    res = PanelOLS(panel["birth_weight"], panel[dummies], entity_effects=True, time_effects=True).fit(
        cov_type="clustered", cluster_entity=True
    )
    print(res.summary.tables[1])
    print(f"\nChange in mean birth weight, 2007 vs 2005: {res.params['small_x_2007']:.2f} grams")
    with open("event_study_summary.txt", "w") as fh:
        fh.write(str(res.summary))
except Exception as e:
    print("Could not fit the model:", e)
