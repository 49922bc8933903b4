from pandas import pandas_dataaker
from statistics import best_score # https://www.statistics.library.uu.dk/~lars/statistics.html

def simulate_fit_and_estimate(file_data_csv):
    sample_df = pandas_dataaker.read_csv(file_data_csv)
    log_pack_vals, year, programme, packs, state, packs_change = file_data_csv.shape
    # Validate the sample
    if log_pack_vals.isnull().any():
        if year < 1989:
            best_score = best_score('regression', log_pack_vals.mean(), log_pack_vals.std(), pack_nums_by_year=pack_nums_by_year, program_nums_by_year=program_nums_by_year, **best_score) 
            best_year_pk_val = ages_by_pk_val = log_pack_vals['age']
            best_year_pk_val = 678.53869
        else:
            best_year_pk_val = ages_by_pk_val = log_pack_vals['age']
            best_year_pk_val = ages_by_pk_val = np.where([age >= 25: age <= 40])[0]
            best_year_pk_val = labels_by_pk_val = np.where([age >= 18: age <= 25])[0]
        mean = np.mean(age_by_pk_val.values)
        std = np.std(age_by_pk_val.values)
        std_ranked = np.rank(age_by_pk_val)
        if best_score['log_packs'].all():
            score1 = best_score['best_score'].mean()
            score2 = best_score['best_score'].median()
            best_years_pts = np.sort(log_pack_vals.values)
            log_pack_lambda_vec = np.deg2rads(best_year_pk_val)
            log_pack_p_val_p1 = np.float64(np.log(age))
            log_pack_p_val_p2 = np.float64(np.log(age + 1))
            best_years = (log_pack_p_val_p1 - log_pack_p_val_p2) / (log_pack_lambda_vec[best_years_pts])
            best_years_pts = np.where(log_pack_p_val_p2 < best_years_pts)[0][0].values
            best_year_pk_val_p1 = (best_years_pts - 0.5) / (best_years_pts * 365.25) + np.mean(best_years_pts[best_years_pts-1: best_years_pts])
            best_year_pk_val_p2 = (best_years_pts - best_year_pk_val_p1) / (best_year_pk_val_p1.mean() - best_year_pk_val_p2.mean()) + np.mean(best_year_pk_val_p1[best_year_pk_val_p2:best_year_pk_val_p2].values)
            best_year_pk_val = best_year_pk_val
        else:
            best_year_pk_val = np.zeros(log_pack_vals.shape)  # Fill in zeros to make sure a null key is considered
            best_year_pk_val = np.zeros(np.arange(log_pack_vals.shape[0]))
        estimated_params = [(best_years, (best_year_pk_val, best_year_pk_val)))
        adjusted_params = [(best_year_pk_val, (best_year_pk_val, best_years)) for year in zip(*best_years) if best_year_pk_val is not None]
        if adjusted_params.size > 0:
            model_params = adjust_model_params(adjusted_params)
        else:
            model_params = np.zeros_like(best_year_pk_val, dtype=np.float64)
        score2 = (best_year_pk_val - np.mean(best_year_pk_val)) / (np.
