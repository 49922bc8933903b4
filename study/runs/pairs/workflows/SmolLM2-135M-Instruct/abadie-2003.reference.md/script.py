# file data.csv has 9275 rows
# starts with fsize, pira, inc, p401k, male, nettfa, age, e401k, mar

for _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _,, _, _, dataset, _, _, _, _, _, _, _,

# The row is filled by the model.load_in_file function
def load_in_file(input_file):
    try:
        dataset = csv.reader(input_file)['...']
        _, _, _, _, _, _, _, _, _, _, _, _,, _, _,
        # other file paths to read.
        print(dataset)
        for _, _, _, _, _, _, _, _,, _, _, _,,
            # the row is filled by the model.load_in_file function
            dataset, 1)

# run the script
for _, _, _, _, _, _, _, _, _, _, _,,
            # the table is filled by the model.load_in_file function
    import statistics
    _, _, _, _,, 1)
