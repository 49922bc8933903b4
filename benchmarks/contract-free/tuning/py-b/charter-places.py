import pandas as pd
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS


def section(title):
    print(f"\n{title}\n{'-' * len(title)}")


df = pd.read_csv("data.csv")

section("Lottery by campus")
print(df.groupby("campus").agg(applicants=("won_place", "size"), win_rate=("won_place", "mean")).round(2))

section("Supporting regressions")
supporting = {
    "Balance (prior score)": ("prior_score ~ won_place + C(campus)", "won_place"),
    "First stage": ("attended ~ won_place + prior_score + C(campus)", "won_place"),
    "Intention to treat": ("maths ~ won_place + prior_score + C(campus)", "won_place"),
    "Naive OLS": ("maths ~ attended + prior_score + C(campus)", "attended"),
}
for name, (formula, term) in supporting.items():
    m = smf.ols(formula, data=df).fit(cov_type="HC1")
    print(f"{name:<24}{m.params[term]:>9.3f}  ({m.bse[term]:.3f})")

section("2SLS with campus fixed effects and prior score")
iv = IV2SLS.from_formula("maths ~ 1 + prior_score + C(campus) + [attended ~ won_place]", df).fit(cov_type="robust")
low, high = iv.conf_int().loc["attended"]
print(f"Effect of attending for compliers: {iv.params['attended']:.2f} points")
print(f"Std. error: {iv.std_errors['attended']:.2f}")
print(f"95% CI: {low:.2f} to {high:.2f}")

section("Robustness: without prior score")
iv_short = IV2SLS.from_formula("maths ~ 1 + C(campus) + [attended ~ won_place]", df).fit(cov_type="robust")
print(f"{iv_short.params['attended']:.2f} ({iv_short.std_errors['attended']:.2f})")
