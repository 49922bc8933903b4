"""Front-door estimate: adverts -> advert_visits -> spending."""
import math

import pandas as pd
import statsmodels.api as sm


def ols(df, y, xs):
    return sm.OLS(df[y], sm.add_constant(df[xs])).fit(cov_type="HC1")


try:
    df = pd.read_csv("data.csv")

    to_visits = ols(df, "advert_visits", ["adverts", "screen_time"])
    # Holding adverts fixed blocks the back door from visits to spending
    to_spending = ols(df, "spending", ["advert_visits", "adverts", "screen_time"])
    naive = ols(df, "spending", ["adverts", "screen_time"])

    a, se_a = to_visits.params["adverts"], to_visits.bse["adverts"]
    b, se_b = to_spending.params["advert_visits"], to_spending.bse["advert_visits"]
    effect = a * b
    se = math.sqrt(b**2 * se_a**2 + a**2 * se_b**2)

    report = "\n".join([
        f"Step 1, adverts -> visits:   {a:.4f} ({se_a:.4f})",
        f"Step 2, visits -> spending:  {b:.4f} ({se_b:.4f})",
        f"Naive regression:            {naive.params['adverts']:.4f}",
        "",
        f"Front-door effect of one more advert: {effect:.4f}",
        f"Delta-method robust SE: {se:.4f}",
    ])
    print(report)
    with open("results.txt", "w") as fh:
        fh.write(report + "\n")
except Exception as exc:
    raise SystemExit(f"Something went wrong: {exc}")
