import pandas as pd

df = pd.read_csv("data.csv")

# Stipend minus no stipend within each faculty, averaged by the faculties' shares of students
means = df.groupby(["faculty", "stipend"])["months"].mean().unstack()
shares = df["faculty"].value_counts(normalize=True)

print(((means[1] - means[0]) * shares).sum())
