"""The change for high earners, less the change for low earners."""

import json

import pandas as pd

cells = pd.read_csv("data.csv").groupby(["highearn", "afchnge"])["ldurat"]
means = cells.mean()
estimate = (means[1, 1] - means[1, 0]) - (means[0, 1] - means[0, 0])
se = (cells.var() / cells.count()).sum() ** 0.5

with open("result.json", "w") as file:
    json.dump({"estimate": estimate, "se": se}, file)
