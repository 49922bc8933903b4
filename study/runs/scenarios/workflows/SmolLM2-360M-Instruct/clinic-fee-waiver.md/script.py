import pandas as pd

# Read the file
df = pd.read_csv("data.csv")

# Use regression to make an independent effect
result = df[['no_fee', 'intervention']].Regression(results='indep_effect')
df[['delay_days', 'no_fee', 'delay_days']].Mean(self, 'Independent_effect')

# Fit the model with 'No_Effect' as the only predictor
df[['delay_days', 'no_fee', 'delay_days']].Mean(self, 'No_Effect_{} Effect')

# Alternatively, fit the model with 'No_Effect' as a function
df[['delay_days', 'no_fee', 'delay_days']].Mean(self, 'Non_Independent_effect')
df[['delay_days', 'no_fee', 'delay_days']].Mean(self, 'non_eff_effect_{}')

# Use the model
df[['delay_days', 'no_fee']].Regression(models='dummy,no_eff_effect')
