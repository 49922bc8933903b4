import pandas as pd
import statsmodels.formula.api as smf

trade = pd.read_csv("data.csv")

# Cluster on exporter and importer
clusters = trade.groupby(["exporter", "importer"]).ngroup()

ols = smf.ols("log_trade ~ tariff + log_distance + shared_language", data=trade).fit(
    cov_type="cluster", cov_kwds={"groups": clusters}
)

print(ols.summary2().tables[1].loc[["tariff"]].round(5))
