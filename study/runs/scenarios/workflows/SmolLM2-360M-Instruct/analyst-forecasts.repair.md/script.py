import pandas as pd

# Read data from file, assuming data.csv will contain the 'method', 'estimands', 'outcomes', 'covariates', etc.
data = pd.read_csv('data.csv')

# Prepare data for regression or other analysis, which might be more expensive when only the 'method' is given.
df = data.loc[(data['method'] == 'regression') | (data['method'] == 'dml')]

# Split covariates into fixed effects, random and instrumental variances that do not depend on treatment.
df = df.assign(fixed_effects = df[['client_votes', 'clients_earnings']], random_var = df[['client_votes', 'clients_earnings']], instrumental_var = df[['client_votes']])

# Fill missing values in 'clients_earnings'. This might not be necessary in this case, but the user might want to do so.
df['clients_earnings'].fillna(df['clients_earnings'].mean(), inplace = True)

# Compute the estimated fixed effects and standard error of the linear regression
df['fixed_effect'] = df.apply(lambda x: x['clients_earnings'] - x['clients_earnings'].mean(), axis = 1)
df['std_error'] = df.assign(fixed_effect=df[['fixed_effect']]).std(axis = 1)
df['confidence_interval'] = (df[['fixed_effect']].mean() - x['fixed_effect'].std() * (df[['fixed_effect']].std() * 2) / (2 * (df[['fixed_effect']].mean() + x['fixed_effect'].std())))

# The confidence interval equals zero except where its mean exceeds that of the standard error
for col indf.columns:
    df[col]['consensus'] = df[col]['fixed_effect'].mean(axis=1)
df['consensus'] = (df['consensus'] - df['confidence_interval']) / 2.

# If you wish to plot, fit or fit a  regression with 'method' equal to 'regression' and with regression coefficients as explained above
#

print(f'Confidence: P = {100 * df['confidence_interval'].mean()}%')
