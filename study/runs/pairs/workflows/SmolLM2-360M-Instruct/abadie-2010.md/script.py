import json
from collections import defaultdict
import logging
import math
import numpy as np

log_func = logging.getLogger(sys._getframe().f_code.co_name)
log_func.setLevel(logging.DEBUG)

# Read data points from file and construct dictionary of estimates and standard errors
def readData(file_path):
    # Sample files to read
    with open(file_path, 'r') as f:
        data = json.load(f)
    return data

def interpolate(data, n_points):
    # Sample from file to create data dict
    d = data[1:]
    n = n_points
    x = np.linspace(min(d.values()[:n]), max(d.values()[:n]), n)
    d = np.polyfit(np.abs(x-d.keys()[0]), d.values()[0], n_points)
    return np.poly1d([np.mean(xi) for xi in d.values()])

# Generate data for tests with small errors
data = readData('data.csv')
data = interpolate(data, 10)
f, axes = plt.subplots(figsize=(16, 6))
for point, label in zip(data.values(), data.keys()):
    axes.plot(data[point], data[(point+1)%2000][0:5],
          label=label.capitalize(),
          linewidth=1.0,
         data.values()[point],
         data.keys()[point],
          label=label.capitalize(),
          linewidth=1.0
        )
axes.plot([-7, 12], [0, 1000], ":", "-", linewidth=2, label="n=5")
axes.set_ylabel("estimates", fontsize=16)
axes.set_xlabel("year", fontsize=20)
axes.set_xticks(range(min(d.values())+5, max(d.values())+5))
axes.xaxis.label.set_affinity(matplotlib. courtyarpacing. AffinityMatcher())
axes.set_xlim(-1.1e6, 10e6)
axes.tick_params( labelsize=16 )
axes.xaxis.tick_top()
axes.xaxis.label.set_color("black")

# Read original file
with open("proposition_99.data.json", "r") as f:
    original_data = json.load(f)

# Compute estimates and standard errors
years = [int(date.replace(".", "")[-5:][0])]*59
years += [0] * (26 - 57 + len(original_data))
years = np.array(years)

def computeEstsAndSe(data):
    # Extract estimates
    estimates = np.mean(data.values(), axis=0)
    est_errs = np.std(data.values(), axis=0)
    est_errs += 0.001
    # Compute standard errors of errors
    est_errs_squared = np.square(estimates)
    est_errs_squared += 0.001
    est_errvs = np.sqrt(estimates)
    est_errvs_squared = np.square(estimates)
    est_errvs_squared += 0.001
    s = np.sqrt(np.diag(est_errs_squared))
    e = np.diag(est_errvs_squared)
    e += 0.1
    sest = 1 / est_errs
    eest = 1 / e
    return ests, est_errs, s, e, sest, eest

estimates = np.empty(len(data)+1)
efrs = np.empty(len(data)+1)
for i in range(len(data)):
    estimates[i+1] = original_data[i][-7:i%59].values()
    efrs[i+1] = original_data[i + len(data)][5].values()
estimates = np.array(estimates)
efrs = np.array(efrs)
print({'estimates': estimates, 'se': efrs.std(), "n": len(efrs)});

# Calculate confidence intervals
def ci(data):
    est_s, est_es = computeEstsAndSe(data)
    sd = est_s.std()
    se = est_es.std()
