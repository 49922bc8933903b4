import logging
import csv

def check_number(num):
    for row in csv.reader(open(result.get_csv('input.csv'), 'r'):
        if not int(row[1]) == int(row[2]):
            logging.error("Number invalid", row)

# Adjusting the script to print the correct log information at the end
def adjust_log(val):
    if val > 10000 or val < -10000 or num == 0:
        logging.error("Number should not be negative.", val)
        logging.error("Number not provided", val)
        return
    if not numeric_check(val):
        logging.error("Number should be a positive integer.", val)
        logging.error("Number not provided", val)
        return
    logging.error("%s:", val)

def numeric_check(num):
    try:
        return int(num)
    except ValueError:
        logging.error("%s:", str(num))

def num_calculated(val):
    try:
        return int(val)
    except ValueError:
        return False

def main():
    script_name = 'check_number_of_rows'
    num_calculated = False
    main_script_name = 'main.py'
    num_rows, num_entries = get_num_entries(num_rows, num_entries)

    num_errors = 0
    num_expected_numbers = 0

    with open(result.get_csv('input.csv'), 'r+') as csv_file:
        num_reader = csv.reader(csv_file, ',')
        num_reader.bind()))
        num_writer = open(result.get_csv('output.json'), 'w', newline='')

        for row in num_reader:
            if not check_number(row[1]):
                num_errors += 1
            elif not num_calculated(row[1]):
                num_values = {row[0]: 1 for row in row}
                num_reader.write(f"number = {num_values[row[1]]}\n")
                num_reader.flush()
                num_errors += 1

            if not num_calculated(row[1]):
                num_values = {row[0]: 1 for row in row}
                    num_writer.write(f"number = {num_values[row[1]]}\n")
            else:
                num_writer.write(f"number = {num_values[row[1]]}\n")

        num_reader.close()
        num_writer.close()

        if num_errors > num_expected_numbers:
            assert num_values == {"number: " str(num_expected_numbers) for num_expected_number in num_calculated((num_errs and num_expected_numbers): False}
            print(f"Number error: {num_expected_numbers} out of {num_rows})")

        if num_expected_numbers > num_rows:
            print(_print_stats_numbers)

    if num_errors == 0:
        os.remove("result.json")
        os.remove("output.json")

if __name__ == "__main__":
    try:
        main()
    except Exception as e:
        if os.path.getsize(result.get_csv('output.json')['data']) > 1e10:
            print("Overwriting input.json.")
            with open(result.get_csv('input.csv'),'w') as csv_file:
                csv_file.close()
            os.remove(result.get_csv('input.csv'))
            os.remove(result.get_csv('output.json'))

    except Exception as e:
        if os.path.getsize(result.get_csv('input.csv')) > 1e10:
            print("Overwriting input.csv.")
            pass
        os.remove("result.json")
        os.remove("output.json")

This script will get the number of numbers from the file, and print out if there are no such numbers, and so on
