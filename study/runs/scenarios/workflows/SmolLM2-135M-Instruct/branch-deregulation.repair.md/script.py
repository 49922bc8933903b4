import pandas as pd

def parse_data(filename):
    analyst = pd.read_csv(filename)
    analyst.columns = ["s", "se", "s2", "outcome", "ts"]
    x = pd.DataFrame(analyst.index, axis=0, columns=["input_s", "input_se", "ts"])
    x["outcome"] = 0
    x["outcome2"] = 0
    x["ts"] = 0
    x["outcome2"] = 0
    x["treatment"] = "insurance"
    x["treatment2"] = 0

    return pd.DataFrame(x)

# Start analysis
result = parse_data("sample.csv")
print(result)

import pandas as pd

def outlier_detection(data, cutoff=0.1):
    n = len(data)
    if n == 0:
        return False
    return (data.idxmax() > cutoff) and (data.argmax() > cutoff) and (data["ts"] > cutoff)

# Start analysis
result = parse_data("sample.csv")
print(result)

result = outlier_detection("sample.csv")
print(result)
