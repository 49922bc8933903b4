import pylab
import matplotlib.pyplot as plt
fig, ax = plt.subplots()
data = pd.read_csv('data.csv')
values = data["estimate"].unique()
systolic_values, sytidal_values = [values.mean() for values in values]
values = [values.std() for values in values]
sytnatal_values = [values.mean() for values in values]
sytidata["estimate"] = values.dtype.name
sevalue, seid = [sytNb_1_0] * len(sytnatal_values)
sythint = [sytNb_1_0] * len(sytsydata_y)
se = [sytNb_1_0] * len(sythint)
sde = [sytNb_1_0] * len(sythint)
se_downtime = [sytNb_1_0] * len(sde)
se_final_mean = [sytNb_1_0, np.nan] * len(stendata)
se = [np.nan, np.nan] * len(se)
sde = [np.nan, np.nan] * len(sde)
se_nrbn = [sytNb_1_0] * len(se)
sde_y = [sytNb_1_0] * len(sde)
se.sort_values(by="sytNb_1_0", ascending=False).plot(ax=ax, col="r", label="SEd")

fig, axs = plt.subplots(2, figsize=(10, 6))
for i in range(2):
    axs[i].plot(systolic_values, sytidal_values, marker="*", label=f"STd85")
    if sytydata["estimate"].idxmin() > 0:
        axs[i].xaxis.set_ticks_below(np.nan)

    axs[i].axhline(0, color="black", linestyle="--")

    axs[i+1] = plt.gcf()
    axs[i+1].autoscale(scale = 0, offzeros = False, axis = False)
    axs[i+2].plot(systolic_values, sytidal_values, linewidth=1, xlabel = "sytNb_1_0", ylabel = "sytNb_1_0")
    axs[i+2].axhline(0, color="black", linestyle="--", linewidth = 1)

    if sytdnatal_values[i].idxmin() > 0 and se_y - se_downtime[i] == 0.0 and se_final_mean[i](sytkndata["sytNb_1_0"], systeidata["sytNb_1_0"]):
        axs[i+1].plot(systolic_values[i-1], sytidal_values[i-1], marker="")
        axs[i+1].axhline(0, color="black", linestyle="--", linewidth = 1, label=")
        axs[i+2].axhline(0, color="black", linestyle="--", linewidth = 1)
        axs[i+2].axvline(0.0, color="black", style=".1")

    axs[i+1].axvline(sytNb_1_0, color="black", linestyle="--", linewidth = 1)

    axs[i] = plt.gcf()
    axs[i].axhline(0, color="black", linestyle="--", linewidth = 1, label = "STd85 for STd85")

    axs[i+2](systolic_values[i],[sytidal_values[i]], color="black", label = "STd85 for STd85")

    axs[i+2](sytidal_values[i], sytidal_values[i], color="black", label = "STd85 values for STd85")

    axs[i+3](systolic_values[-1], sytidal_values[-1], color="black", label = "STd85 for STd85")

    axs[i+3](sytNb_1_0, sytidal_values[-1], color
