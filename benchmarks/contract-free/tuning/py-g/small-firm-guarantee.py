import pandas as pd
from rdrobust import rdrobust

THRESHOLD = 650
WINDOW = 70

firms = pd.read_csv("data.csv")


def fuzzy_rd(h, c=THRESHOLD):
    # new_equipment is a mediator and is left out, so this is the total effect
    return rdrobust(
        y=firms["sales_growth"],
        x=firms["credit_score"],
        fuzzy=firms["guarantee"],
        c=c,
        h=h,
        p=1,
        kernel="uniform",
        vce="hc1",
        masspoints="off",
    )


result = fuzzy_rd(WINDOW)
effect = float(result.coef.iloc[0, 0])  # conventional row: no bias correction
std_err = float(result.se.iloc[0, 0])

stage1 = rdrobust(
    y=firms["guarantee"], x=firms["credit_score"], c=THRESHOLD, h=WINDOW,
    kernel="uniform", vce="hc1", masspoints="off",
)

print(f"Jump in the chance of a guarantee: {stage1.coef.iloc[0, 0]:.3f}")
print(f"Effect of the guarantee on sales growth: {effect:.3f} pp")
print(f"Standard error (HC1): {std_err:.3f}")

rows = []
for h in [35, 50, 90, 110, 140]:
    try:
        alt = fuzzy_rd(h)
    except Exception:
        continue
    rows.append({"window": h, "coef": alt.coef.iloc[0, 0], "se": alt.se.iloc[0, 0]})

sensitivity = pd.DataFrame(rows).round(3)
print("\nOther windows:")
print(sensitivity.to_string(index=False))
sensitivity.to_csv("window_sensitivity.csv", index=False)
