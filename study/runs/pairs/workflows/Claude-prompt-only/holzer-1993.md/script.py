import json
import pandas as pd
import pyfixest as pf

df = pd.read_csv("data.csv")
fit = pf.feols("lscrap ~ grant + grant_last_year | fcode + year", data=df, vcov={"CRV1": "fcode"})
with open("result.json", "w") as f:
    json.dump({"estimate": float(fit.coef()["grant"]), "se": float(fit.se()["grant"])}, f)
