import sys
import traceback

import pandas as pd
import pyfixest as pf


def load(path="data.csv"):
    raw = pd.read_csv(path)
    df = raw.dropna(subset=["bond", "quarter", "currency_profit", "inventory", "trading_cost"])
    print(f"Using {len(df)} of {len(raw)} rows")
    return df.reset_index(drop=True)


def main():
    df = load()
    cluster = {"CRV1": "bond"}

    specs = {
        "Pooled OLS": ("trading_cost ~ inventory", "inventory"),
        "Two-way FE": ("trading_cost ~ inventory | bond + quarter", "inventory"),
        "First stage": ("inventory ~ currency_profit | bond + quarter", "currency_profit"),
        "Reduced form": ("trading_cost ~ currency_profit | bond + quarter", "currency_profit"),
        "FE-2SLS": ("trading_cost ~ 1 | bond + quarter | inventory ~ currency_profit", "inventory"),
    }
    rows = []
    for name, (formula, term) in specs.items():
        fit = pf.feols(formula, data=df, vcov=cluster)
        rows.append({"model": name, "term": term, "coef": fit.coef()[term], "se": fit.se()[term]})

    table = pd.DataFrame(rows).set_index("model")
    print(table.round(4))
    table.to_csv("model_comparison.csv")

    b, s = table.loc["FE-2SLS", ["coef", "se"]]
    print(f"\nOne more million of inventory changes the trading cost by {b:.3f} bp "
          f"(SE {s:.3f}, clustered by bond).")


if __name__ == "__main__":
    try:
        main()
    except Exception:
        traceback.print_exc()
        sys.exit(1)
