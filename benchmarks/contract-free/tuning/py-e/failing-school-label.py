import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")


def rd(outcome="mark", cutoff=40, h=11, extra="", data=df):
    """Local linear RD, uniform kernel, errors clustered by school."""
    d = data.assign(dist=data["performance"] - cutoff)
    d = d[d["dist"].abs() <= h].copy()
    d["below"] = (d["dist"] < 0).astype(int)
    m = smf.ols(f"{outcome} ~ below * dist{extra}", data=d).fit(
        cov_type="cluster", cov_kwds={"groups": d["school"]}
    )
    return {
        "coef": m.params["below"],
        "se": m.bse["below"],
        "p": m.pvalues["below"],
        "pupils": int(m.nobs),
        "schools": d["school"].nunique(),
    }


print("=" * 64)
print("SPECIAL MEASURES AND PUPILS' MARKS: SHARP RD AT 40")
print("=" * 64)
sharp = ((df["performance"] < 40) == (df["special_measures"] == 1)).all()
print("Assignment follows the rule exactly:", sharp)

main = rd()
print(f"Sample: {main['pupils']} pupils in {main['schools']} schools")

checks = {}
for h in (5, 7, 9, 13, 16, 22):
    checks[f"bandwidth {h}"] = dict(h=h)
checks["adjusting for earlier mark"] = dict(extra=" + earlier_mark")
checks["quadratic"] = dict(extra=" + below * I(dist**2)")
checks["balance: earlier mark"] = dict(outcome="earlier_mark")
checks["placebo cutoff 29"] = dict(cutoff=29, data=df[df["performance"] < 40])
checks["placebo cutoff 51"] = dict(cutoff=51, data=df[df["performance"] >= 40])

rows = {}
for name, kwargs in checks.items():
    try:
        rows[name] = rd(**kwargs)
    except Exception as e:
        print(f"[warning] {name} failed: {e}")

table = pd.DataFrame.from_dict(rows, orient="index")
print("\nRobustness and falsification checks")
print(table.round(3))
table.to_csv("rd_robustness.csv")

print("\nCONCLUSION")
print(
    f"At the threshold, special measures change a pupil's mark by {main['coef']:+.2f} points "
    f"(clustered s.e. {main['se']:.2f}, p = {main['p']:.3f})."
)
