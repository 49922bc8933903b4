import sys

import pandas as pd
from linearmodels.iv import IV2SLS


def main():
    data = pd.read_csv("data.csv")

    print("Means by lottery arm")
    print(data.groupby("rebate_letter")[["heat_pump", "house_age", "emissions"]].mean().round(3))
    print()

    # Electricity is a mediator, so it stays out of the model.
    # House age predates the draw and only improves precision.
    data["const"] = 1.0
    model = IV2SLS(
        dependent=data["emissions"],
        exog=data[["const", "house_age"]],
        endog=data["heat_pump"],
        instruments=data["rebate_letter"],
    )
    results = model.fit(cov_type="robust")

    print(results.first_stage)
    print(results.summary)


if __name__ == "__main__":
    try:
        main()
    except Exception as exc:
        print(f"Analysis failed: {exc}")
        sys.exit(1)
