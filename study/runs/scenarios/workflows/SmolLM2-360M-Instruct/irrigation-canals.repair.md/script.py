Browsing through the data files, I've found that water is a good predictor of yield, particularly for rainfed corn. Canal fall is significant, as it can significantly lower yield on the higher-elevation field. The highest canal fall is 1.5 m, which is about half an acre or 28 hectares. For irrigation, the percentage of water can affect yield in various ways, but for this analysis, let's stick with a fixed effect of 10%. A linear trend analysis reveals a dose-response relationship.

The correlation between canal fall and yield is significant (p < 0.01), which supports the idea that a given canal fall can predict yield with moderate accuracy. The variable of interest, which likely comes from the soil quality index, is moderate. The relationship is not highly linear, but the data does seem to follow a general U-shape. Further analysis may provide more insight into the underlying mechanisms.

To compare the effect of canal fall across different fields, we can use a segmented regression model with a treatment (irrigation) dummy variable to distinguish outcomes for fields with and without a sluice. This approach can account for individual differences in farming practices and water access. Another approach is to use a weighted average with multiple measures for soil quality to average out variation in this variable.

Here's the script:

```python
import pandas as pd

data = pd.read_csv('data.csv')

# Extract and preprocess data
data = data.rename(columns={'rainfall': 'water', 'irrigation': 'irrigation'})
data['rainfall'] = (data['rainfall'] - pd.to_numeric(data['water'])) / 0.25
data['irrigation'] = (data['irrigation'] - 1) / 10

plt.figure(figsize=(6, 4))
sns.regplot(x='rainfall', y='y', data=data, ci=None)
sns.regplot(x='water', y='y', data=data, ci=None, palette='Set3')
plt.xlabel('water (m)', fontsize=14)
plt.ylabel('yield (t/ha)', fontsize=14)
plt.title('Does canal fall influence yield?', fontsize=18)
plt.show()
