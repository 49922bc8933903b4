import numpy as np
import pandas as pd

df = pd.read_csv("data.csv")
price = df.set_index(["city", "year"])["log_licence"].unstack()
launch = df.drop_duplicates("city").set_index("city")["launch_year"].reindex(price.index)

n = len(price)
never = (launch == 0).astype(float)

# ATT(g, t) against never-treated cities, with each cell's influence function
cells = []
for g in (2013, 2015, 2017):
    in_g = (launch == g).astype(float)
    for t in range(g, 2020):
        dy = price[t] - price[g - 1]
        m1, m0 = dy[in_g == 1].mean(), dy[never == 1].mean()
        psi = in_g * (dy - m1) / in_g.mean() - never * (dy - m0) / never.mean()
        cells.append({"g": g, "t": t, "att": m1 - m0, "share": in_g.mean(), "psi": psi, "in_g": in_g})

# Every treated city-year counts once
total = sum(c["share"] for c in cells)
att = sum(c["share"] * c["att"] for c in cells) / total

# One influence value per city, which clusters by city; the second term
# accounts for the cohort shares being estimated
influence = sum(c["share"] * c["psi"] + (c["in_g"] - c["share"]) * (c["att"] - att) for c in cells) / total
se = np.sqrt((influence ** 2).sum()) / n

print(pd.DataFrame(cells).pivot(index="g", columns="t", values="att").round(3))
print(f"\nATT = {att:.4f} log points (s.e. {se:.4f})")
print(f"Implied change in licence value: {np.expm1(att):.1%}")
