import pandas as pd
import numpy as np

# Read data.csv and transform variables to a list
data = pd.read_csv('data.csv')
ages = data['age']
cell_counts = data['cell_count'].values.astype('float64')

# Perform covariate selection and run multiple regression, weighting, etc.
fit = sm.OLS(column_name='ate', data=data, se=False, weights=weights_column)
results = fit.fit(cov_cols=column_names, sd=10, weights=[1] * len(results.summary.T.max())).get_prediction(x_col=column_names)

# Compute effect and standard error
estimate = 0
se = 0
for i, (name, col, column_name) in enumerate(column_names):
    if cov_cols:
        column_name = sm.add_iid(column_name, data={'cell_count=cell_count', 'age=age', 'event_type='not_identified'})
    column_name = sm.add_iid(column_name, data={'case_group=cell_counts > cell_counts_mean'})
    results = run(column_name, cov_cols=cov_cols, sd=10, weights=[1] * len(results.summary.T.max())).get_prediction(x_col=column_name)['ate'][33:65]
    estimate += 1
    se += results.stderr

# Confounding occurs for the event
event_effect = -0.65 * se / (age.max() + 0.5) * cells_at_threshold * cell_counts_mean / cell_counts_mean

# Alternative option: using covariates
# cov_cols = [
#     'age',
#     'cell_count > cell_counts_mean',
#     'event_type not_identified'
# ]
model = fit.fit(cov_cols=['age', 'cell_counts > cell_counts_mean'], sd=10, weights=[1] * len(results.summary.T.max())).get_prediction(x_col='id')

# Alternative option: weighting for a surrogate outcome (no ID)
model = sm.OLS(column_name='ate', data=data, se=False, weights=[], intercept=False).fit()
for i, (name, col, column_name) in enumerate(column_names):
    if cov_cols:
        column_name = sm.add_iid(column_name, data={'cell_counts[] > cell_counts_mean'})
    results = run(column_name, cov_cols=cov_cols, sd=10, weights=[1] * len(results.summary.T.max())).get_prediction(x_col=column_name)['ate'][33:65]
    estimate += results.mean() * results.stderr

# Alternative for synthetic control
for i, event_side in enumerate(data['event_side']):
    data['event_side'][i] +='reco'
data = data[data['event_side']=='reco']
for _,row in data.iterrows():
    row['age']= 75

results = sm.OLS(column_name='ate', data=data, se=False, weights=[1] * len(results.summary.T.max())).fit()
for i, event_side in enumerate(data['event_side']):
    data['event_side'][i] +='reco'
data = data[data['event_side']=='reco']
for _,row in data.iterrows():
    row['age']= 75

estimate_effect = -0.65 * se / (age.max() + 0.5) *
