import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

df = pd.read_csv("data.csv").dropna(subset=["occupancy", "room_price", "searches", "temperature"])

Z = StandardScaler().fit_transform(df[["searches", "temperature"]])
Z = PolynomialFeatures(degree=2, include_bias=False).fit_transform(Z)
y = df["occupancy"].values
d = df["room_price"].values

u = np.empty(len(df))  # occupancy residuals
v = np.empty(len(df))  # price residuals
for train, test in KFold(5, shuffle=True, random_state=1).split(Z):
    u[test] = y[test] - LinearRegression().fit(Z[train], y[train]).predict(Z[test])
    v[test] = d[test] - LinearRegression().fit(Z[train], d[train]).predict(Z[test])

theta = v @ u / (v @ v)
se = np.sqrt(np.sum((v * (u - theta * v)) ** 2)) / (v @ v)

out = pd.DataFrame(
    {"coef": theta, "std err": se, "t": theta / se, "2.5 %": theta - 1.96 * se, "97.5 %": theta + 1.96 * se},
    index=["room_price"],
)
print(out.round(4))
