import importlib.util
import subprocess
import sys

if importlib.util.find_spec("linearmodels") is None:
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "linearmodels"], check=True)

import pandas as pd
from linearmodels.iv import IV2SLS

farms = pd.read_csv("data.csv").assign(const=1.0)

# own_sluice is only as good as random given soil and altitude, so both are controls
iv = IV2SLS(
    dependent=farms["grain_yield"],
    exog=farms[["const", "soil", "altitude"]],
    endog=farms["irrigated"],
    instruments=farms[["canal_fall", "own_sluice"]],
).fit(cov_type="robust")

print(iv.first_stage)
print(iv.summary)
print(iv.wooldridge_overid)

with open("iv_results.txt", "w") as f:
    f.write(str(iv.summary))
