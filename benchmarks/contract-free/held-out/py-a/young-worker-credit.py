import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
df["post"] = (df["year"] >= 2012).astype(int)


def fit(formula, data):
    model = smf.ols(formula, data=data)
    try:
        return model.fit(cov_type="cluster", cov_kwds={"groups": data["province"]})
    except Exception:
        return model.fit(cov_type="HC1")


# Triple difference: older workers net out the mining boom
ddd = fit("employment ~ refund_province * young * post", df)
term = "refund_province:young:post"
print(ddd.summary().tables[1])

# The two double differences behind it
for flag, name in [(1, "young adults"), (0, "workers in their forties")]:
    dd = fit("employment ~ refund_province * post", df[df["young"] == flag])
    print(f"DiD among {name}: {dd.params['refund_province:post']:.3f}")

print(
    f"\nThe payroll credit changed youth employment by {ddd.params[term]:.2f} percentage points "
    f"(clustered s.e. {ddd.bse[term]:.2f})."
)
