import pandas as pd
import statsmodels.api as sm

try:
    df = pd.read_csv("data.csv")

    divisions = pd.get_dummies(df["division"], prefix="div", drop_first=True, dtype=float)
    controls = sm.add_constant(divisions)
    groups = {"groups": df["examiner"]}

    # Stage 1: examiner leniency predicts the grant
    Z = pd.concat([df[["allowance"]], controls], axis=1)
    stage1 = sm.OLS(df["granted"], Z).fit(cov_type="cluster", cov_kwds=groups)
    df["granted_hat"] = stage1.fittedvalues

    # Stage 2: capital raised on the predicted grant
    X = pd.concat([df[["granted_hat"]], controls], axis=1)
    stage2 = sm.OLS(df["log_capital"], X).fit(cov_type="cluster", cov_kwds=groups)

    naive = sm.OLS(df["log_capital"], pd.concat([df[["granted"]], controls], axis=1)).fit(
        cov_type="cluster", cov_kwds=groups
    )

    print("Applications:", len(df), "| examiners:", df["examiner"].nunique())
    print("First-stage slope: %.5f (F = %.1f)" % (stage1.params["allowance"], stage1.tvalues["allowance"] ** 2))
    print("Naive OLS: %.4f" % naive.params["granted"])
    print()
    print("2SLS effect of a patent on log capital: %.4f" % stage2.params["granted_hat"])
    print("Std. error (clustered by examiner): %.4f" % stage2.bse["granted_hat"])
    print("p-value: %.4g" % stage2.pvalues["granted_hat"])
except Exception as e:
    print("An error occurred:", e)
