import pandas as pd
import statsmodels.formula.api as smf

try:
    letters = pd.read_csv("data.csv")
except Exception as e:
    raise SystemExit(f"Could not read data.csv: {e}")

print("Missing values:")
print(letters.isna().sum())
letters = letters.dropna()

print("\nShare given the new letter, by office:")
print(letters.groupby("tax_office")["new_letter"].mean().round(2))

raw = smf.ols("days_to_pay ~ new_letter", data=letters).fit(cov_type="HC2")
full = smf.ols("days_to_pay ~ new_letter + helpline_minutes + C(tax_office)", data=letters).fit(cov_type="HC2")

print(f"\nRaw difference, ignoring offices: {raw.params['new_letter']:.3f}")
print(f"Treatment effect: {full.params['new_letter']:.3f} days (p = {full.pvalues['new_letter']:.4f})")

direction = "sooner" if full.params["new_letter"] < 0 else "later"
print(f"People sent the new letter pay about {abs(full.params['new_letter']):.1f} days {direction}.")
