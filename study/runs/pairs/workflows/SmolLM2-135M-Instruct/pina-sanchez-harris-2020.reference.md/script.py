data.csv
