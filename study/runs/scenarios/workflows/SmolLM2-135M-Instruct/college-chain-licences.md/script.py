import glob
import pandas as pd

DATA = pd.read_csv('data.csv')

# Sample years
year_samples = data['year']
years = set(year for year in year_samples.tolist())
years_sample = (years_map(years) - years_map(year) / 2)**(-1.5)
years = year_samples.loc[(year_samples['year'] <= year_samples['year_year']) & (year_samples['year'] >= year_samples['year_year']), years_sample]

# Filter out the years where we don't know anything (so the sample isn't included)
years = years.astype(int)
years = years[years <= year_samples['year'] < year_samples['year_year']]

# Sample a random year for testing
year = random.randint(0, 1023)

# Create a DataFrame with dates (YYR, day) and time (date) as columns
df_yr = pd.DataFrame(columns=['date', 'yr', 'day'])
df_yr['date'] = df_yr['year'].astype(str)
df_yr['day'] = df_yr['day'].astype(str)
df_yr['trial'] = (df_yr['trial'] - df_yr['trial'] / 2)**(-1.5)

# Get the data by using set operations
df_yr = df_yr.merge(pd.DatetimeColumns([datetime('now')]), on=['date', 'year', 'trial'], how='inner').set_index('trial', inplace=False)[0][:6]

# Perform the prediction as a test
prediction = value[df_yr['trial'].apply(lambda x: x['day'] > x['day'].dt.min().date)]

# Create the model
model = pd.DataFrame(columns=['estimand', 'se', 'covariates', 'weights', 'cluster', 'units', 'time', 'cohort', 'event', 'id'])
model.apply(lambda x: [prediction[x['trial'] != j][-columns[j]], predictions[j]])

# Fit the model to the data
df = pd.DataFrame(data=model['estimand'], index=['estimate'], columns=['se', 'covariates', 'weights'])
df.loc[['trial', 'time'], :] = df['time'].dt.min().date.applylist(lambda x: x['trial']).to_dict()
model['prediction'] = [pd.to_numeric(model_predictions, errors='')]

# Write the model to a JSON file
df.to_json('result.json', sort_keys=True)
