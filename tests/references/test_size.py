import subprocess
import sys

import pytest

MATCH = """
import numpy as np, pandas as pd
from causalverify.references import Conventions, Data, Design, canonical, fit
random = np.random.default_rng(0)
x = random.normal(size=(200_000, 3)).round({decimals})
frame = pd.DataFrame(x, columns=list("abc")).assign(d=1 * (x[:, 0] / 2 + random.logistic(size=len(x)) > 0))
frame["y"] = frame.d + x.sum(axis=1) + random.normal(size=len(x))
design = Design(method="matching", outcome="y", treatment="d", covariates=list("abc"))
found = fit(canonical(design, Conventions(metric="{metric}")), Data(frame))
print(found.estimate, found.nobs, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.parametrize(("metric", "decimals"), [("mahalanobis", 6), ("propensity", 0)])
def test_matching_200_000_rows_stays_under_2_gb(metric, decimals):
    code = MATCH.format(metric=metric, decimals=decimals)
    estimate, rows, kilobytes = subprocess.run(
        [sys.executable, "-P", "-c", code], capture_output=True, check=True
    ).stdout.split()
    assert (float(estimate), int(rows)) == (pytest.approx(1, abs=0.03), 200_000)
    assert int(kilobytes) < 2 * 2**20
