import pandas as pd
from sklearn.model_selection import train_test_split
from mlxtnesion.data import make_regression
from sklearn.metrics import mean_squared_error

# Load the data
df = pd.read_csv('data.csv')
dt = pd.DatetimeIndex(data=df)
X = df[['research']]
Y = df[['log_exports']]

# Split the data
X_train, X_test, y_train, y_test = train_test_split(X, Y, test_size=0.2, random_state=42)

# Perform regression
model = StandardRegression(n_ressors=1, n_estimators=2000, learning_rate=0.3, max_depth=5, max_features=1)

# Fit the model to the training data
model.fit(dt[:dt[-1]], y_train)

# Tune the model over the training set on a dummy variable
for step in range(100):
    dummy_dt = dt[dt[['research']=='1'] | dt[dt['research']=='0']]
    dummy_model = StandardRegression(n_ressors=1, n_estimators=2000, learning_rate=0.3, max_depth=5, max_features=1)
    dummy_model.fit(dummy_dt[:dummy_dt[-1]], dummy_y)
    Y_train_new = np.where(dummy_y >= y_train, 1, 0)
    Y_test_new = np.where(dummy_y < y_train, 1, 0)
    model.fit(dt[:dt[step]], Y_train_new)

    # Re-evaluate the model
    model.fit(dt[step:], y_test)
    model.cohen_kelly_braun_measure = cohen_kelly_braun_measure(model.alpha, model.noise_range, model.b)

# Predict on new batches
dt_with_step = X[dt >= dt[:-1]][['research']].apply(lambda x: x['research'] + (x['research'] + 4) % 5)
X_with_step, y_with_step = split_data_by_step(dt_with_step, 500, True)
y_with_step = None
X.insert(0, 'step', 0)
model.fit(X_with_step[:600], y_with_step)

# Tune the model on new batches over the previous test set
for step in list(range(500)) + list(range(400, 600, -10)):
    dummy_dt = dt[dt['researcher']!= X_with_step[step-1]}
    dummy_model = StandardRegression(n_ressors=1, n_estimators=2000, learning_rate=0.3, max_depth=5, max_features=1)
    dummy_model.fit(dummy_dt[:dummy_dt[step]], dummy_y)
    Y_with_step_new = np.where(dummy_y >= y_with_step, 1, 0)
    y_train_new = np.where(dummy_y < y_with_step, 1, 0)
    model.fit(dummy_dt[:dummy_dt[step]], Y_with_step_new)

    # Re-evaluate the model
    model.fit(dummy_dt[step:], y_with_step)

# Evaluate the model
for step in range(100):
    dummy_dt = dummy_dt[dt[step]!= 100].reset_index(drop=True)
    dummy_model = StandardRegression(n_ressors=1, n_estimators=2000, learning_rate=0.3, max_depth=5, max_features=1)
    dummy_model.fit(dummy_dt[:dummy_dt[step]], np.where(dummy_y >= y_train, 1, 0))
    d = np.where(dummy_y >= y_train, 1, 0)
    model.cohen_kelly_braun_measure = cohen_kelly_braun_measure(dummy_model.alpha, dummy_model.noise_range, dummy_model.b)

# Apply the model to the test set
new_dt = dummy_dt[
