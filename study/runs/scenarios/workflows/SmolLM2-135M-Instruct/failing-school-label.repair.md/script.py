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
                    row_value = int(df[row].shape[1] * expected_value)
                    row_table = row_value + 1
            else:
                row = column
            row2 = n_iter_per_series(column.shape, row.shape[0], break_out=False)  # Keep from printing rows with same values
            row_index = str(row) + 1  # Keep from printing rows with same values
            row_line = '\n'.join(['hat\n\n'+str(row)+'\n\n'*(len(line)//3+(len(line)-1)*3), str(row2)])
            with open('result.json', 'w') as f:
                json.dump(sorted_result(row_line, line_index), f)
