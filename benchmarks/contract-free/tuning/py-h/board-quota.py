import pandas as pd
from linearmodels.panel import PanelOLS

REFERENCE = 2006  # last year before the announcement
TARGET = 2010

df = pd.read_csv("data.csv")

terms = []
for year in sorted(df["filing_year"].unique()):
    if year != REFERENCE:
        df[f"listed_{year}"] = df["listed"] * (df["filing_year"] == year)
        terms.append(f"listed_{year}")

panel = df.set_index(["company", "filing_year"])
es = PanelOLS(panel["women_managers"], panel[terms], entity_effects=True, time_effects=True).fit(
    cov_type="clustered", cluster_entity=True
)
print(es.summary.tables[1])

leads = [t for t in terms if int(t[-4:]) < REFERENCE]
try:
    test = es.wald_test(formula=[f"{t} = 0" for t in leads])
    print(f"Joint test of pre-trends: p = {test.pval:.3f}")
except Exception as e:
    print("Pre-trend test unavailable:", e)

key = f"listed_{TARGET}"
low, high = es.conf_int().loc[key]
print(f"\nEffect in {TARGET} relative to {REFERENCE}: {es.params[key]:.3f} percentage points, "
      f"95% CI {low:.3f} to {high:.3f}")
