import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

RHS = "log_sales + founder_stake + foreign_sales"


def aipw(df):
    ps = smf.logit(f"large_auditor ~ {RHS}", df).fit(disp=0).predict(df)
    mu1 = smf.ols(f"accruals ~ {RHS}", df.query("large_auditor == 1")).fit().predict(df)
    mu0 = smf.ols(f"accruals ~ {RHS}", df.query("large_auditor == 0")).fit().predict(df)
    t, y = df["large_auditor"], df["accruals"]
    psi = mu1 - mu0 + t * (y - mu1) / ps - (1 - t) * (y - mu0) / (1 - ps)
    return df.assign(ps=ps, mu1=mu1, mu0=mu0, psi=psi)


def main():
    df = pd.read_csv("data.csv").dropna()
    out = aipw(df)
    naive = smf.ols("accruals ~ large_auditor", df).fit()

    print(f"Complete cases: {len(df)}")
    print(f"Propensity scores run from {out.ps.min():.3f} to {out.ps.max():.3f}")
    print(f"Unadjusted difference:   {naive.params['large_auditor']:.4f}")
    print(f"Outcome regression only: {(out.mu1 - out.mu0).mean():.4f}")
    print("-" * 40)
    print(f"Doubly robust ATE:       {out.psi.mean():.4f}")
    print(f"Standard error:          {out.psi.std() / np.sqrt(len(out)):.4f}")
    out.to_csv("aipw_scores.csv", index=False)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        raise SystemExit(f"AIPW failed: {error}")
