import pandas as pd
import numpy as np
import json
from io import StringIO
from scipy import stats, stats.multivariate_normal
from scipy.stats import norm
from statsmodels.stats.estimates import asym_correction
import plotly

# Load data
df = pd.read_csv('data.csv', header=None, index_col=False, names=['poverty', 'homicide', 'sids', 'jhcitizen_c', 'law_in_force', 'population', 'l_homicide', 'year', 'burglary', 'unemployrt', 'murder'])
df = df.dropna()

# Clean, check, and normalize
df = df[df['homicide'] >= 0] # exclude zero
df['city'] = df['city'].apply(lambda x: x[:-5]) # remove .zipcode
df = df.set_index('city')
df = df.reindex(np.random.choice(range(len(df)), size=(len(df),), replace=False), axis=1)
df = df.drop('city', axis=1)

# Normalize and standardize
df['city'] = df['city'].apply(str)
df['city'] = df['city'].apply(lambda x: x[:-5].lower())
df['city'] = df['city'].apply(lambda x: x[:-4].lower())
df['poverty'] = df['poverty'] - 25000
df['poverty'] = df['poverty'].astype('float')
df['l_homicide'] = df['l_homicide']/1000
df['l_homicide'] *= df['city']
df['l_homicide'] -= df.l_homicide
df['city'] = df['city'].astype('float')
df['city'] *= -1
df = df.drop('city', axis=1)
df['law_in_force'] = df['law_in_force']/100

# Run standard errors

# Create a standard error dictionary
std_errors = {'error_std_p': p_value, 'error_std_nc': n_p_value, 'error_std_d': rms_p, 'error_std_d': rms_nc}

# Rename columns to match ascii table convention
df.columns = ['state','year','population', 'homicide','jhcitizen_c', 'law_in_force', 'poverty','burglary', 'unemployrt', 'murder', 'sex','crime_type','crime_level','sex', 'city','sex', 'year', 'demographic']

# Write results
json.dumps(df.to_dict('records'), indent=2)

print('\nConfidence: %f' % std_errors['error_std_d'])
print('Mean: %.4f' % stats.norm.fit(y='l_homicide'))
std_error = dict(zip(df['l_homicide'].tolist(), dict(zip(df.columns, df['error_std_d'][:]))))
print('Standard Error:', str(std_error))

# Create a plot using scatter plot matrix
plotly.plotly.beta_expressive.plot_scatter_matrix(df)

# Update plots with results
plt, ax = plotly.to_plotly(df); plt.show()
