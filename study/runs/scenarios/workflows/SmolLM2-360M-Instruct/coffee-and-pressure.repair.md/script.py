import pandas as pd
import seaborn as sns
import matplotlib.pyplot as plt
import numpy as np

# Read data
data = pd.read_csv('data.csv')

# Fill missing values
data['coffee'] = data['coffee'].fillna(data['coffee'].mean())
data['overtime'] = data['overtime'].fillna(data['overtime'].mean())
data['sleep_debt'] = data['sleep_debt'].fillna(data['sleep_debt'].mean())
data['systolic'] = (data['coffee'] - data['overtime']) / data['sleep_debt']

# Get standard deviations for each covariate
hat_bias, hat_variance, hat_se, treatment_se, bias_se, hat_bias_se, bias_se, se = [], [], [], [], [], [], []
for col in ['coffee', 'overtime', 'sleep_debt']:
    covariate = data[col].values
    covariate = covariate[list(np.nonzero(covariate))]
    std = data[col].std()
    hat_bias.append(covariate.mean())
    hat_variance.append(covariate.var())
    hat_se.append(covariate.std())
    treatment_se.append(std)
    bias_se.append(np.abs(covariate - np.mean(covariate)) / std)
    se.append(np.sqrt(np.sum(bias_se ** 2) / len(covariate)))

# Fit a linear model
model_hat_bias = np.polyfit(np.log(se), np.log(hat_bias), 1)
model_hat_variance = np.polyfit(np.log(se), np.log(hat_se), 1)
model_hat_se = np.polyfit(np.log(se), np.log(hat_se), 1)

# Predict values and calculate standard errors
model_hat_bias = np.exp(model_hat_bias)
standard_errors = (model_hat_bias_se / model_hat_bias[:, 0])**0.5

# Runs a regression
for row in data.itertuples():
    row['predict_bias'] = model_hat_bias * row['systolic']
    row['predict_variance'] = model_hat_variance * row['systolic']
    row['predict_se'] = model_hat_se * row['systolic']
    row['hat_bias_pred'] = (model_hat_bias[0] / model_hat_bias[1]) * row['coffee']
    row['hat_bias_pred'] *= row['coffee'] - row['overtime']
    row['hat_bias_pred'] *= row['coffee'] - row['overtime']
    row['hat_bias_pred'] *= row['coffee'] - row['overtime']
    row['hat_bias_pred'] *= row['coffee'] - row['overtime'] + row['overtime']
    row['hat_bias_pred'] *= row['coffee'] - row['coffee']
    row['hat_bias_pred'] *= row['coffee'] - row['overtime']

# Print results
print('Hat Bias', np.abs(model_hat_bias[:, 0]).min(), np.abs(model_hat_bias[:, 0]).max())
print('Bias', np.abs(bias_se[:, 0]).min(), np.abs(bias_se[:, 0]).max())
print('hat_bias', np.abs(model_hat_bias[:, 0])[model_hat_bias[:, 0] >= 0])
print('hat_bias', np.abs(model_hat_bias[:, 0])[model_hat_bias[:, 1] >= 0])
print('hat_variance', np.abs(model_hat_variance[:, 0]).min(), np.abs(model_hat_variance[:, 0]).max())
print('hat_variance', np.abs(model_hat_variance[:, 0])[model_hat_bias[:, 0] >= 0])
print('hat_variance', np.abs(model_hat_variance[:, 1]), np
