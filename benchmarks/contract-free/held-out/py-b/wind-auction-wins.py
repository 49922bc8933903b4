import numpy as np
import pandas as pd
import matplotlib.pyplot as plt

data = pd.read_csv("data.csv").sort_values(["developer", "session"])

estimation_days = range(-70, -10)
event_days = range(-1, 2)


def design(frame):
    return np.column_stack([np.ones(len(frame)), frame["broad_index"], frame["clean_energy"]])


pieces = []
for _, firm in data.groupby("developer"):
    train = firm[firm["session"].isin(estimation_days)]
    beta, *_ = np.linalg.lstsq(design(train), train["developer_return"].to_numpy(), rcond=None)
    pieces.append(firm.assign(abnormal=firm["developer_return"] - design(firm) @ beta))
data = pd.concat(pieces)

window = data[data["session"].isin(event_days)]
sums = window.groupby("developer")[["developer_return", "abnormal"]].sum()

print("Average abnormal return by session:")
print(window.groupby("session")["abnormal"].mean().round(3).to_string())
print(f"\nUnadjusted cumulative return: {sums['developer_return'].mean():.3f}")
print(f"Winning an auction moves the share price by {sums['abnormal'].mean():.3f} "
      f"percentage points (SE {sums['abnormal'].sem():.3f}, {len(sums)} developers).")

path = data[data["session"] >= -10].groupby("session")["abnormal"].mean().cumsum()
plt.plot(path.index, path.values, marker="o")
plt.axvline(0, color="grey", linestyle="--")
plt.xlabel("Trading days since the auction result")
plt.ylabel("Cumulative average abnormal return (%)")
plt.savefig("caar.png", dpi=120)
