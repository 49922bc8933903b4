import seaborn as sns
from seaborn.io import dataframe_as_json

# Load the dataset
data = pd.read_csv('input.csv')

# Calculate the total log exports from the dataset
total_log_exports = sum(df.log_exports.values)  # from the dataset
total_log_exports = total_log_exports / total_log_exports.sum()  # from the dataset
df['log_exports'] = df['log_exports'] / df['log_exports'].sum()  # from the dataset

# Perform the test with a weighted donor pool
pool = data['pool'].interpolate() / data['pool'].sum()    # from the dataset
pool = pool * 1.1  # from the dataset
pool = pool * pool.intersect(1000000.0)  # from the dataset
pool = pool * -pool.max(drop=True)    # from the dataset
pool_train, pool_test, pool_test_deviance, pool_deviance = train_test_split(pool, pool_train, pool_test, shuffle=False, test_size=0.2)  # from the dataset

# Perform the test with a baseline model
total_log_exports_default = total_log_exports / total_log_exports.sum()  # from the dataset
pool_train, pool_test, pool_test_deviance, pool_deviance = train_test_split(pool_train, pool_test_deviance, pool_test_deviance, shuffle=False, test_size=0.2)  # from the dataset

# Perform the test with a weighted donor pool model
pool = data['pool'] * 1.1  # from the dataset
pool_train, pool_test, pool_test_deviance, pool_deviance = train_test_split(pool, pool_train, pool_test, shuffle=False, test_size=0.2)  # from the dataset

# Perform the test with a baseline model with a weighted donor pool
pool = data['pool'] * 1.1  # from the dataset
pool_train, pool_test, pool_test_deviance, pool_deviance = train_test_split(pool, pool_train, pool_test, shuffle=False, require_label=True, inplace=True)  # from the dataset into training and test sets

y1 = df['log_exports'].diff()
y2 = np.arange(2508, max(y1), 2508)
d = model.fit(y1, y2)
pred = d.predict(y2=y2)
for i, (hat_i, hat_i_hat) in enumerate(zip(group.reset_index(drop=True), y2]):
    if i == 1 and y_hat < 0:
        y_hat = y_hat - (0.15 * y_hat + 0.5 / 2)
    elif i == 1 and y_hat == (0.05 + 0.2/3) or i == 2 and y_hat == (-0.047/3 + 0.3/3), 380, 8 or 794:
        df_hat1['hat_1.hat'] = y_hat[14334]   # from the dataset
    elif i == 2 and y_hat == (-0.021 / 2 + 0.8 / 2, 2), 380:
        df_hat2['hat_2.hat'] = y_hat[24334]   # from the dataset
    else:
        if (i == 1 and y_hat < 1):
            y_hat = y_hat - (1.9 / i + 0.25 / 6, 5)
        elif (i == 2 and y_hat == 0):
            y_hat = y_hat - (1.5 / 2 + 0.03 / 6, 10)
        else:
            y_hat = y_hat - (1.5 / i + 0.1 )
    if i < 2:
        y1_hat = (y1[:, :, 1]) + y1_hat_hat, y1_hat

# For y1 use yhat
# y_hat = y1.values[:, 1].
