import pandas as pd

# Define file format
csv_file = 'data.csv'

# Define data
data = {
    'doctor_name': ['John Doe', 'Jane Smith', 'John Doe', 'Mary Smith'],
    'experience': [0, 1, 2, 2],
    'car_model': ['Tesla', 'Honda', 'PwC', 'BMW'],
    'weight': [100, 50, 150, 200],
    'body_fat': [0, 0.2, 0.05, 0.05],
    'height': [0.5, 0.3, 0.1, 0.2],
    'sex': [0, 1, 3, 1],
    'age': [22, 38, 42, 1],
    'reception': '1.2',
    'car_owner_age': [23, 27, 23, 30],
    'gender': [2, 1],
    'age_year': [1, 2, 1, 1],
    'phone': ['+1.5, -5', '-3'],
    'name': ['John', 'Jane', 'Emma', 'Linda', 'David'],
    'gender_male': ['Male', 'Female'],
    'age_25_120': 20,
}

# Define error value
# Error value of 0 is not recommended.
# Error value of 1 is the smallest error value

import pandas as pd

# Define data
data = pd.DataFrame({
    "doctor_name": ["John Doe", "Jane Smith", "John Doe", "Mary Smith"],
    "experience": [0, 1, 2, 2],
    "car_model": [Tesla, Honda, PwC, BMW],
    "weight": [100, 50, 150, 200],
    "body_fat": [0, 0.2, 0.05, 0.05],
    "height": [0.5, 0.3, 0.1, 0.2],
    "sex": [0, 1, 3, 1],
    "age": [22, 38, 42, 1],
    "reception": "1.2",
    "car_owner_age": [23, 27, 23, 30],
    "gender": [2, 1],
    "age_year": [1, 2, 1, 1],
    "phone": ['+1.5, -5', '-3'],
    "name": ['John', 'Jane', 'Emma', 'Linda', 'David'],
    "gender_male": ['Male', 'Female'],
    "age_25_120": 20,
})

# Function to merge the data (using d3.csv) into a json file.
def merge_data_to_json(data):
    with open('input.json', 'w', encoding='latin-1') as f:
        f.write(data)
    df = pd.merge(df, data, on='doctor_name')
    df_json = pd.to_numeric(df, errors='coerce')
    return df_json, df_json.to_json()

# Input the file
with open('input.csv', 'r') as f:
    data = json.load(f)

# Output two separate data frames (output.json) with "doctor_name" and "age" in the same column

def extract_info(df, doctor_name, age):
    doctor_info = {
        "doctor_name": doctor_name,
        "age": age
    }
    return doctor_info

output2 = merge_data_to_json(data)
output1 = json.dumps(output2)
print(output1)
