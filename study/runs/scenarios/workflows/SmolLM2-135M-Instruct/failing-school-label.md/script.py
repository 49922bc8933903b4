import csv
import numpy as np

def add_standard_error(d_df, standard_error_df, expected_value, cut_off):
    np.random.seed(0)
    with open('result.json', 'w') as f:
        f.write('hat\n\n' * 20)
    with open('result.csv', 'r') as f:
        data = csv.reader(f)
        num_rows = len(data)
        row_length = int(np.ceil(num_rows / 1000))
        row = next(reversed(range(row_length) + 1))
        for row, std_error in enumerate(data):
            if str(std_error)   in expected_value:
                column = expected_value[std_error]
                try:
                    f = open('result.json', 'r')
                    line = f.readline()
                except OSError:      i = 1
                except Exception:
                    print("Warning", "Cannot remove header of the report", colnum_in_csv)

                except Exception:
                    print("Warning", str(std_error), "column not seen in result.csv")
                if check_null(column, row):
                    return
                if is_standard_error(std_error, cut_off=cut_off):
                    row_index = str(row_length) + 1 
                    row_value = int(df[row].shape[0]) + 1 

    try:
        f.write(df[row_index].shape[1] * expected_value]
    except Exception:
        try:
            raise

    with open('result.json', 'w') as f:
        f.write(json.dumps(row_value))
    with open('result.csv', 'r') as f:
        data = csv.reader(f)
        num_rows = len(data)
        row = next(reversed(range(row_length) + 1))
        row2 = next(reversed(range(len(row_length) - 1)))  # Keep from printing rows with same values
        row_line = '\n'.join([str(row) for row in row])

        with open('result.json', 'w') as f:
            json.dump(sorted_result(row_line), f)
