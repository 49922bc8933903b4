# Set up the data
num_samples = len(result)
num_trees = num_samples
num_bins = num_trees / num_samples
number_bins = num_bins / (num_samples - num_trees)

# Set up the analysis script
script = "analysis_scripts/analysis_script.py"
with open(script, "w") as f:
    f.write("\nStart Statistics\n")
    f.write("\nP = log_pack(num_samples;\n")
    f.write("P = log_pack(num_trees;\n")
    f.write("P = log_pack(num_bins;\n")
    f.write("P = max(P;\n")
    f.write("P = log_pack(-5\n")
    f.write("\n")
    for i, s in enumerate(result):
        for n in range(num_samples):
            number = i + 1
            sample = s[n]
            if sample not in list(result):
                data = {"estimate": ..., "se": ...}"
            else:
                data["estimate"] = (2 * number/sample / number_bins * (sample / num_samples - 1) / (sample + 1) * (sample + 1 - 1) * (num_samples - 1 - num_trees / number_bins))
                data["se"] = data[sample].P
            data["population"] = sample
            data["samples"] = s
            data["samples"].log_pack(number="1")
            data["estimates"].update(data["estimates"].log_pack(number="1"))
            data['distribution'].update(data["distribution"].log_pack(number="1"))
            if sample not in list(result):
                data['expits'] = {"estimates": ...}"
                data['expits'].log_pack(sample = 1)
                data['expits'].log_pack(number="1")
                data['distribution'].update({}).update({})
                data.pop("estimates", **[None])
            else:
                data['expits'].update({sample: eval(sample)})
        data['distribution'].log_pack(number="1")

# Write and return the file to a JSON file
with open(result_file, "w") as f:
    f.write("\n" + "P = log_pack(N,\n")
    f.write("P = log_pack(num_samples;\n")
    f.write("P = log_pack(num_trees;\n")
    f.write("P = max(P;\n")

result_file.close
