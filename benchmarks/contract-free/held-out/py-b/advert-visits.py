# Front-door estimate: adverts -> advert_visits -> spending
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("data.csv")

naive = smf.ols("spending ~ adverts + screen_time", df).fit(cov_type="HC1")

# a: adverts on the mediator
m_model = smf.ols("advert_visits ~ adverts + screen_time", df).fit(cov_type="HC1")
# b: mediator on spending; holding adverts fixed blocks the back door
y_model = smf.ols("spending ~ advert_visits + adverts + screen_time", df).fit(cov_type="HC1")

a, se_a = m_model.params["adverts"], m_model.bse["adverts"]
b, se_b = y_model.params["advert_visits"], y_model.bse["advert_visits"]

effect = a * b
se = np.sqrt(b**2 * se_a**2 + a**2 * se_b**2)

print(f"Naive regression (confounded): {naive.params['adverts']:.4f}")
print(f"adverts -> advert_visits:      {a:.4f} (SE {se_a:.4f})")
print(f"advert_visits -> spending:     {b:.4f} (SE {se_b:.4f})")
print("-" * 50)
print(f"Front-door effect per advert:  {effect:.4f}")
print(f"Delta-method robust SE:        {se:.4f}")
print(f"95% CI:                        [{effect - 1.96 * se:.4f}, {effect + 1.96 * se:.4f}]")
