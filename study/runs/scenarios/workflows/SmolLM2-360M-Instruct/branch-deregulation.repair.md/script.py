import csv

"""

def make_lenses(l):
    if type(l)!= type(None):
        lens_columns = {
            'year': l[l.startswith('') or l[0] == '1984.' or l[0] == '1986.' or l[0] == '1989.' or\
                         l[0] == '1991.' or l[0] == '1993.' or l[0] == '1997.' or\
                         l[0] == '1999.' or l[l.startswith('')] = "Year" or\
                         l.startswith('') or l[l.startswith('_')]:
            return ''
        elif type(l[l.startswith('_')] == str):
            return int(l[l.startswith('_')] or '-1')
        elif type(l[l.startswith('_')] == float):
            return int(l[l.startswith('_')] + 1)
    else:
        return ''

"""

def main(csv):
    region_counts = {'0': 0, '1-3': 0, '4-7': 0, '8-10': 0, '11-14': 0, '15-19': 0,
                         '20-24': 0, '25-34': 0, '35-39': 0, '40-44': 0, '45-49': 0,
                        '50-53': 0, '54-56': 0, '57-59': 0, '60-64': 0, '65-69': 0,
                        '70-74': 0, '75-79': 0, '80-84': 0, '85-89': 0, '90-94': 0, '95-99': 0}

    """
    with open(csv, 'r') as csvread:
        csvreader = csv.reader(csvread)
        reader = csvreader
        # for i in range(0, len(reader), 5):
        for row in reader:
            # if i == 0:
            #     print(f': {row[0]} == {row[1]} | {row[2]}'\
 for pair in reader if pair[0] == row[0] and pair[1] == row[1] and pair[0] == -1\
 for cell in row[2].split('\t'):
            # }
        # elif pair[0] == row[0] or pair[0] == 150743 or pair[1] == 206032 or pair[1] == 207029\
 or pair[1] == 302907 or pair[1] == 408163:
        if pair[0] == row[0] or pair[0] == 150743 or pair[1] == 206032\
 or pair[1] == 302907 or pair[1] == 408163:
            # for i in range(len(reader)):
            region = pair[0]
            region_counts[region] += 1
    return region_counts
"""

def main1(csv):
    """
    region_counts["20-24"] = df2["area.12"]
    region_counts["25-34"] = df2["area.13"]
    region_counts["35-39"] = df2["area.14"]
    region_counts['45-49'] = df2["area.15"]
    """
    return area_profiler.area_profiler(data=csv, region="20-24")

"""
def write(l):
    with open('lenses.json', 'w') as outfile:
        json.dump(l, outfile)

"""
import pickle

lenses = {}
for year, region in data.iterrows():
    lenses[f'{year}-12']: {region: year}

with open('lenses.json', 'w') as outfile:
    json.dump(lenses, outfile)
with open('lenses.json', 'r') as outfile:
    lenses = pickle.load(outfile)

def area(year, region):
