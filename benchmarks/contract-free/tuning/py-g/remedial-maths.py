import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS

cutoff, bandwidth = 50, 14

# confidence is measured after the outcome, so it is not used at all
df = pd.read_csv("data.csv", usecols=["algebra", "placement", "remedial"]).dropna()

df["score"] = df.placement - cutoff
df["below"] = (df.score < 0).astype(int)
df["score_below"] = df.score * df.below

win = df[df.score.abs() < bandwidth].copy()
win["kernel"] = 1 - win.score.abs() / bandwidth

# Fuzzy RD: falling below the cutoff instruments for taking the course
fuzzy = IV2SLS.from_formula(
    "algebra ~ 1 + score + score_below + [remedial ~ below]", win, weights=win.kernel
).fit(cov_type="robust")
print(fuzzy.summary)

for title, lhs in [("First stage", "remedial"), ("Reduced form", "algebra")]:
    m = smf.wls(lhs + " ~ below + score + score_below", win, weights=win.kernel).fit(cov_type="HC1")
    print("\n" + title)
    print(m.summary().tables[1])
