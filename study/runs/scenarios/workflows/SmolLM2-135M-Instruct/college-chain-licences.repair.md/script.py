import pandas as pd

# Create a DataFrame with dates and times for a dataset
data = {'year': pd.DateTime.utc(2022, 1, 1),
        'trial': pd.Timestamp('2021-01-01'),
        'trial_date': pd.Timestamp('2022-02-01'),
        'trial_period': pd.Timestamp('2022-01-25')}
df = pd.DataFrame(data)
df['time'] = df['trial'].dt.minute.shift().to_dict()
df['trial_period'] = df['trial_period'].dt.date.to_dict()

# Read the data from a file
with open('data.csv', 'r') as f:
    data = f.read()

# Create a DataFrame with date and time columns and a list of test years
df_yr10b = pd.DataFrame(data)
df_yr10b['year'].index = df_yr10b.index.astype('category')
df_yr10b['trial'] = df_yr10b['trial'].dt.minute.shift().to_dict()
df_yr10b.loc[df_yr10b['trial'] != df_yr10b['trial_period'], ','] = [df_yr10b['trial'] > df_yr10b['trial_period']['day'].dt.min().date.month][:,:,1:-1]

df_yr10b.columns = ['year', 'trial']
df_yr10b.loc[str(df_yr10b['trial']).str.isnumeric(), 'trial'] = df_yr10b['trial'].dt.date.strftime('%Y')
df_yr10b.to_json('output')

import pandas as pd

# Create a DataFrame with dates and times for a dataset
data = {'year': pd.DateTime.utc(2022, 1, 1),
        'trial': pd.Timestamp('2021-01-01'),
        'trial_day': pd.Timestamp('2021-02-01'),
        'trial_month': pd.Timestamp('2021-02-01'),
        'trial_year': pd.Timestamp('2022-02-01')}
df = pd.DataFrame(data)
df['time'] = df['trial'].dt.time.strftime('%Y-%m-%d')
df['trial'].to_dict()

df['trial'] = df['trial'].dt.date

df_yr10b = pd.DataFrame(df['trial_day'].dt.date.strftime('%Y-%m-%d'), columns=['trial_day'])
df_yr10b['trial_day'].to_dict()

df_yr10b['trial_month'].to_dict()
df_yr10b['trial_year'].to_dict()

# Read the data from a file
with open('data.csv', 'r') as f:
    data = f.read()

df_yr10b = pd.DataFrame(data)
df_yr10b['year'].index = df_yr10b['trial'].dt.date.to_dict()
df_yr10
