import pandas as pd
import statsmodels.api as sm
from scipy.stats import mannwhitneyu

# Load from file
data = pd.read_csv(r"C:\Users\hans\documents\GitRepository\data.csv")

# Drop empty/null values with np.nan
df = data.dropna(axis=1, how='all').reset_index(drop=True)

# Create the model
model = sm.OLS(df['nettfa'], df['inc']).fit()

# Compute the standard error
se = model.standard_est.std() * 1.

# Print the result
print(f"Confidence: {se:.2f}")
