import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")
cluster = dict(cov_type="cluster", cov_kwds={"groups": df["school"]})

print(df.groupby("coached")[["starting_speed", "words_per_minute"]].mean().round(2))

balance = smf.ols("starting_speed ~ coached", df).fit(**cluster)
print(f"\nBaseline balance p-value: {balance.pvalues['coached']:.3f}")

raw = smf.ols("words_per_minute ~ coached", df).fit(**cluster)
print(f"Simple difference in means: {raw.params['coached']:.3f} ({raw.bse['coached']:.3f})")

# Preferred model. reading_minutes is a mediator, so it stays out.
ancova = smf.ols("words_per_minute ~ coached + starting_speed", df).fit(**cluster)
lower, upper = ancova.conf_int().loc["coached"]
print(f"\nCoaching changes reading speed by {ancova.params['coached']:.2f} words per minute "
      f"(95% CI {lower:.2f} to {upper:.2f}), adjusting for starting speed.")
