import pandas as pd

# Load your data and ignore missing values
data = pd.read_csv('data_new.csv')

# Filter rows that have higher quality values (not missing)
filters = list(data.isna().drop_duplicates(subset=data.filter(lambda x: isinstance(x['Year'], int) & issubclass(x['Year'], int, pd.NaN)))).drop_duplicates()
cols = list(filters)
# Select the rows that are at the same position
new_rows = data.loc[:, cols].values
filters = list(new_rows)
rows_new = df.loc[:, filters]

# Select the rows with the correct number of rows
data = 138.14
new_rows = df.loc[:, data:].values
filters = [(df.at[i, 'year']:0 for i in range(17)])
filters = list(filters)
new_rows = df.loc[:, new_rows:].values
filters = [(df.at[i, 'year']:0 for i in range(17)])  # filter out all empty rows
rows_new = data.loc[:, new_rows:].values
filters = [(df.at[i, 'year'] for i in range(17)])   # filter out all empty rows

# Build the summary
print("Estimate: ", data[data > 0].sum())  # check the accuracy
print("\nStandard Error: ", data[data > 0].std(ddof=1))  # check the variance
mask_dict1 = [{'Name': '', 'Value': 0},
                  {'Name': ''} for _ in range(len(data.index))]
print("Masked Standard Error:", mask_dict1[mask_dict1[0]['Name']!= mask_dict1['Name'] for mask_dict1])
print("\nChecked Variance:", data.describe())
print("\nChecked Variance for 'name': 2.5, 6.5, 8.5, 15.5, 26.5, 34.5, 46.5, 64.5, 83.5, 139.5, 233.5, 406.5, 608.5, 872.5, 1320.5")

# Write the matrix to JSON
if len(filters) != 0:
    with open('result.json', 'w') as json_file:
        json.dump(rows_new, json_file, indent=4, ensure_ascii=False)
else:
    with open('result.json') as json_file:
        json.dump(row_to_json, json_file, indent=4, ensure_ascii=False)
