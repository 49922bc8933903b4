import pandas as pd
import numpy as np
import matplotlib.pyplot as plt

df_avg = pd.read_csv('data.csv', index_col='tech', leap_year=False)
df_avg['estimate'] = df_avg['estimate'].apply(lambda row: (0 if row['type'] == 'elapsed' else 1))[0]
df_avg['se'] = df_avg['se'].fillna(2) ** 3
df_avg['se'] /= np.sqrt(np.sqrt(df_avg['se'] + df_avg['se'] + 2)**2)
df_avg['se'] /= np.sqrt(6)
df_avg['se'] = df_avg['se'].apply(lambda row: 2 * (0.5 - pd.isum(row['estimate'])**0.5) * pd.exp(-10 * (1/2) * np.sqrt(df_avg['se'] - df_avg['se'] - (0.5 + df_avg['se'])/5))))
num = 1
total = 0
all_values = df_avg.copy()
for idx, row in df_avg.iterrows():
    total += 3
    if row.equals('2'):
        num += 2
        all_values = df_avg.loc[all_values, :]['estimate'][idx:][0]
        all_values['se'] -= all_values['se']/(2) ** 3
    elif row.equals('0'):
        if row['type'] == 'elapsed':
            num -= 1
            if row['type'] == 'elapsed':
                if np.isnan(df_avg['se']):
                    continue
            else:
                num += 1
            all_values['se'] += num/df_avg['se']
        else:
            num += 2
            all_values = df_avg.loc[all_values, :]['estimate'][idx:][0]
            all_values['se'] -= all_values['se']/2
    else:
        num += 1

no = False
res = pd.DataFrame(all_values.to_dict(), index=df_avg.index, columns=['estr'])
res.to_json('res.json')
fenced_output = open('result.json', 'w', encoding='utf-8', newline='')
res.to_csv('result.json', index=False)
fenced_output.close()

avg_avg_diff = df.loc[avg_avg_diff, :]
all_values = df_avg.loc[all_values, :]
all_values['se'] /= all_values['se']

avg_avg_diff = df.loc[avg_avg_diff, :]
df_avg = pd.read_csv('data.csv', encoding='utf-8')
df_avg['estimate'] = df_avg['estimate'].apply(lambda row: (0 if row['type'] == 'elapsed' else 1))[0]
a = df_avg.loc[df_avg.loc[{'estimate':'estimate'}] == df_avg['estimate'], :]
df_avg = df_avg.iloc[df_avg['estimate':'estimate'].idxmax(axis=1)].to_dict({'estimate': a.get('estimate'), 'se': a.get('se')})
avg_avg_diff.to_json('res.json')
df_avg['estimate'] = df_avg['estimate'].apply(lambda row: row.get('estimate'), axis=1)
df_avg['se'] /= _, mean = (df_avg['estimate']
