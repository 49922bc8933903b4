import numpy as np
import pandas as pd
import csv

# Data
data_cups_data = pd.read_csv("data.csv")
np.savetxt("data.csv", data_cups_data)
data_cov = pd.read_csv("cov.csv")
np.savetxt("cov.csv", data_cov)

# Define your data file
data_cov = pd.read_csv("data.csv")
np.savetxt("data.csv", data_cov)

# Write your estimate and standard error to result.json
# Use only those rows that are in the file
cov_pairs = data_.loc[:, "cov"]
cov_pairs = cov_pairs.dropna()
data_cov = cov_pairs.dropna()
cov_estimates = data_cov.dropna()
cov_se = data_cov.dropna()
result["estimate"] = cov_estimates
result["standard_error"] = cov_se.ceiling()
result = pd.DataFrame(result, columns=np.arange(np.shape(np.unique(cov_estimates.dtypes)) + 1))

# Adjustments
cov_std = np.std(cov_estimates)
cov_std = cov_std.astype(np.float32)
result["constant_std"] = 0.17  # 17.8% variance after correction

return result
