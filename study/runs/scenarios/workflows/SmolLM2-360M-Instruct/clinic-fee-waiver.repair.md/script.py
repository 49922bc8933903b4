import pandas as pd

# Read the file
df = pd.read_csv("data.csv")

# Set the variable that may affect the result to a constant value that we
# will use as a reference in the regression
treatment = 0  # 0 is a dummy variable for patients who didn't get the intervention in 2019

# Use regression to make an independent effect
df[['delay_days', 'treatment']] = df[['delay_days']].Regression(results='indep_effect')

# Fit the model with 'No_Effect' as the only predictor
df[['delay_days', 'treatment']] = df[['delay_days']].Regression(models='dummy,treatment')

# Alternatively, fit the model with 'No_Effect' as a function
df[['delay_days', 'treatment']] = df[['delay_days']].Regression(models='dummy,treatment')

# Use the model
df[['delay_days', 'treatment']] = df[['delay_days']].Regression(models='dummy,treatment')
df[['delay_days', 'intervention']] = df[['delay_days', 'treatment']].Regression(models='dummy,intervention')

# Use a simplified model with only 'delay_days'
df[['delay_days', 'intervention']] = df[['delay_days']].Regression(models='dummy,intervention')

# Alternatively, a more robust model
df[['delay_days', 'intervention']] = df[['delay_days']].Regression(models='non_eff_only,delay_days')

# Use the result
df[['delay_days', 'delay_days', 'intervention']].Regression(results='indep_effect')

# Run a multiple comparison test to determine the significance of the effect
result = df[['delay_days', 'intervention']].Multiple(f"p_{treatment}")
df[['delay_days', 'intervention']].Multiple(f"p_{intervention}")

print(f"C{result[result > 0:].to_dict()['estimate']} p{result[result > 0:].to_dict()['se']}")

# The confidence level is set to 20%, so 95% of the 24-digit confidence ellipses align with observed results.
print(f"Conf:\n 95% CI: ({result[result > 0:].to_dict()}')")
