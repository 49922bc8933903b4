import json
import pandas as pd
import matplotlib.pyplot as plt
import numpy as np

# Read data.csv into CSV
df = pd.read_csv("data.csv")

# Define the parameters
df_0 = df[['fsize', 'pira', 'income', 'p401k', 'male', 'e401k']]
df_0['p401k'] = df_0['p401k'] * 0.01
df_0['e401k'] = df_0['e401k'] * 0.01
df_0['fsize'] = df_0['fsize'] * 1

# Calculate standard error and probability
df_1 = df_0.append(df_0.groupby('p401k').shift(n=0).dropna())
df_1_0 = df_1.groupby('p401k').shift(n=0).dropna()
df_1_0['e401k'] = df_1_0['e401k'] * 0.01
df_1_1 = (df_1.p401k / df_1.p401k.shift(n=-1) *
                             (df_1_0 / df_1.p401k.shift(n=1)))
df_1_2 = df_1_1.groupby('e401k').shift(n=0).dropna()
df_1_2['e401k'] = df_1_2['e401k'] * 0.01
df_1_2['fsize'] = df_1_2['fsize'] * 1

# Calculate estimate and standard error
df_1_3 = df_1_2.groupby('fsize').max()
y_0 = df_1_3.p401k
se_0 = np.sqrt(((y_0 - y_0.mean()) / (y_0.max() - y_0.min()))
                     .mean()
                     .shift(-y_0.min()))
print("Estimate:", y_0.mean())
print("Probability (R-squared):", se_0.square()[df_10.index[df_10.e401k == 1.0]].mean())

# Create a dictionary from data and probabilities
df_2 = {
    'estimate': df_2_1,
    'se': df_2_2
}
with open("result.json", "w") as f:
    json.dump(df_2, f, indent=4)
