import pandas as pd
from scipy import stats

df = pd.read_csv("data.csv")


def cumulative_abnormal_return(g):
    """Market model on days -80..-21, abnormal returns summed over days -1..1."""
    before = g.query("-80 <= day <= -21")
    around = g.query("-1 <= day <= 1")
    line = stats.linregress(before["index_change"], before["stock_change"])
    normal = line.intercept + line.slope * around["index_change"]
    return (around["stock_change"] - normal).sum()


car = df.groupby("maker")[["day", "index_change", "stock_change"]].apply(cumulative_abnormal_return)

# mean CAR in percentage points, and its cross-sectional standard error
print(round(car.mean(), 4), round(car.sem(), 4))
