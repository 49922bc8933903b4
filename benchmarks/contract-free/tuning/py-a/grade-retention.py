import subprocess
import sys

import pandas as pd

try:
    import pyfixest as pf
except ImportError:
    subprocess.check_call([sys.executable, "-m", "pip", "install", "pyfixest"])
    import pyfixest as pf

needed = ["later_score", "repeated", "strictness", "district", "assessor"]
pupils = pd.read_csv("data.csv").dropna(subset=needed)
pupils = pupils.astype({"district": int, "assessor": int})

# Assessor strictness instruments for repeating, within districts
fit = pf.feols(
    "later_score ~ 1 | district | repeated ~ strictness",
    data=pupils,
    vcov={"CRV1": "assessor"},
)
fit.summary()
