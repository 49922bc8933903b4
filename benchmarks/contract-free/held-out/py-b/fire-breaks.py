import pandas as pd

fires = pd.read_csv("data.csv")

# Compare within each fuel class, then average by the classes' shares of all fires
means = fires.pivot_table(index="fuel_class", columns="fire_break", values="log_burnt")
shares = fires["fuel_class"].value_counts(normalize=True)

ate = ((means[1] - means[0]) * shares).sum()
print(ate)
