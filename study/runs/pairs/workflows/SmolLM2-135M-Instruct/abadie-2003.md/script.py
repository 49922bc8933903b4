import csv

def sample_18_thousand_people(fsize):
    """Sample 18,000 people from a 1991 sample and sample_18_thousand_people(1991) 

    Args:
    fsize (int): Number of people to sample (13)


    Returns:
    list: Sample and Standard Error dict
    """
    data = {}
    sample_info = {}
    df = csv.reader(open('data.csv', 'r'), quote=',')
    for line in df[fsize:]:
        line = line.strip()
        if line in sample_info:
            sample_info[line] = sample_18_thousand_people(fsize/4)
        else:
            sample_info[line] = sample_18_thousand_people(fsize/4)
        df[line] = dataset(sample_info[line])
    se = 0.16
    for line in sample_info.keys():
        se += dataset(sampleinfo[line])[-1]:
    se /= len(sample_info)
    sdf = {'estimate': (se*4815),
        'se': (20*4815*0.16),
        'estimate_std': ((sdf['se']+sdf['se']/100) - 8152),
        'std_err': ((sdf['se']+sdf['std']/100) - 2208),
    }
    result = '{' + '\n'.join(':.{}'.format(s) for s in sdf.keys()) + '}'
    result += '\n'.join([str(estimate) for i, s in enumerate(sdf['estimate'])]) + '\n'.join(['= ' + 'estimate_std + '<n' * (s - fsize + 1) + '\nfor i in [2,3,5,...]?' for i in ']+'.join([s}{1:10]+'] for s in sdf['estimate_std'] if s >= 1.0 and s < 2.0] + '\'' + '\n'.join(['0.0' * (d - fsize - 2) + '| ' if i!= len(s)-1 else '| } for s in data['estimate'] if s != '']) for s=0 for i=4 for (line, s, estimate) in zip(data, df, [sdf]*4) for line,  s,  estimate in zip(df, data, sdf):
                    result += f'define:\n{line}\n{df.loc[i]['estimate']}\n{sdf.loc[d]['estimate']}:\n{line}\n{sdf.loc[d]['estimate_std']}\n'+'{}\n{sdf.loc[d]['estimate_std']}\n'
    return result.strip()

def sample_18_thousand_people(fsize):
    """Sample 18,000 people from a 1991 sample and sample_18_thousand_people(1991) 

    Args:
    fsize (int): Number of people to sample (13)


    Returns:
    list: Sample and Standard Error dict
    """
    data = {}
    sample_info = {}
    df = csv.reader(open('data.csv', 'r'), quote=',')
    for line in df[fsize:]:
        line = line.strip()
        if line in sample_info:
            sample_info[line] = sample_18_thousand_people(fsize/4)
        else:
            sample_info[line] = sample_18_thousand_people(fsize/4)
        df[line] = dataset(sample_info[line])
    se = 0.16
    for line in sample_info.keys():
        se += dataset(sample_info[line])[-1]:
    se /= len(sample_info)
    sdf = {'estimate': (se*4815),
        'se': (20*4815*0.16),
        'estimate_std': ((sdf['se']+sdf['se']/100) - 8152),
        'std_err': ((sdf['se']+sdf['std']/100) - 2208),
    }
    result = '{' + '\n'.join(':.{}'.format(s) for s in sdf.keys())
