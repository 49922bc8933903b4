import numpy as np
import pandas as pd
import statsmodels.api as sm

patients = pd.read_csv("data.csv")


def propensity(d):
    X = sm.add_constant(d[["severity", "oxygen"]])
    return sm.Logit(d["intensive_care"], X).fit(disp=0).predict(X)


def estimate(d):
    kept = d[propensity(d).between(0.1, 0.9)]
    p = propensity(kept)
    a, y = kept["intensive_care"], kept["recovery"]
    w1, w0 = a / p, (1 - a) / (1 - p)
    return (w1 * y).sum() / w1.sum() - (w0 * y).sum() / w0.sum(), len(kept)


effect, n_kept = estimate(patients)

np.random.seed(1)
reps = [estimate(patients.sample(frac=1, replace=True, ignore_index=True))[0] for _ in range(150)]

print({"ate": round(float(effect), 3), "se": round(float(np.std(reps, ddof=1)), 3), "n": n_kept})
