import pandas as pd
from linearmodels.panel import PanelOLS

df = pd.read_csv("data.csv")

# One railway x year interaction for each year but 2011; rail_2015 answers the question
cols = []
for year in range(2007, 2017):
    if year == 2011:
        continue
    name = f"rail_{year}"
    df[name] = ((df["year"] == year) & (df["on_railway"] == 1)).astype(float)
    cols.append(name)

panel = df.set_index(["municipality", "year"])
result = PanelOLS(panel["new_firms"], panel[cols], entity_effects=True, time_effects=True).fit(
    cov_type="clustered", cluster_entity=True
)
print(result.summary)

try:
    import matplotlib.pyplot as plt

    path = result.params.rename(lambda s: int(s[-4:]))
    plt.errorbar(path.index, path, yerr=1.96 * result.std_errors.to_numpy(), fmt="o")
    plt.axhline(0, color="black", lw=0.8)
    plt.axvline(2011.5, ls="--", color="grey")
    plt.title("Fibre and new firms, relative to 2011")
    plt.savefig("fibre_event_study.png")
except Exception:
    pass
