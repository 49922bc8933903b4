import subprocess
import sys

import pandas as pd

try:
    import pyfixest as pf
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "pyfixest"])
    import pyfixest as pf

towns = pd.read_csv("data.csv")

# Two-way fixed effects, weighted by population so that the effect
# is the one for the average resident
did = pf.feols(
    "retail_jobs ~ open_sundays | town + year",
    data=towns,
    weights="residents",
    vcov={"CRV1": "town"},
)
did.summary()
