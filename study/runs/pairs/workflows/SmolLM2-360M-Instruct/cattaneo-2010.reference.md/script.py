import pandas as pd
import numpy as np
import statsmodels.api as sm
import warnings

def weighting_model(data, treatment, covariates, link='probit', trimmed=0, cap=100):
    """
    Fit unpenalised probit to all rows, trimmed and capned off.
    """
    # Fit the estimated model
    estimate, se = sm.api.robrob(data, treatment, covariates, 'est', trimmed, cap)

    return {'estimate': estimate, 'se': se}

def weighting(data, treatment, covariates, link='probit', trimmed=0, cap=100):
    """
    Fit unpenalised probit to the entire sample.
    """
    # Fit and trim the full model
    y = data['bweight']
    y_fit = data['bweight'].copy()

    # Trim and cap anything that looks out of place
    trimmed, cap = trim_and_cap(y.dropna(1), y.dropna(axis=1))

    # Fit the full model
    fit = sm.api.robrob(y, treatment, covariates, 'est', trimmed, cap)

    # Get the fitted model
    fit_fit = fit['est'].copy()
    y_fit = fit['y_fit']

    # Fits the trimmed model
    trimmed, y_trim = trim_and_cap(y_fit.dropna(axis=1)[trimmed], y_fit.dropna(axis=1)[trimmed].fillna(0))

    # Fit the full model
    fit_trim = sm.api.robrob(trimmed, treatment, covariates, 'est', fit, trimmed, cap)

    # Get the filled model
    fit_fit = fit_trim['est_true'].copy()
    y_fit = fit_trim['y_fit'].copy()

    # Get the predicted values
    y_true = fit['y_fit'].copy()
    y_true_trim = fit['y_fit_trim'].copy()

    # Weigh everything else
    fit_full = {'y': y_true, 'y_fit': y_true_trim, 'bweight': [y_fit.mean(), y_fit.std()]}

    weights = np.zeros(len(fit_full))
    for i in range(len(data)):
        weight = np.sum(data.loc[i] == data.loc[i][treatment], axis=1)
        weights[i] = weight

    # Fit the entire sample
    fit = sm.api.robrob(data[1:].copy(), treatment, covariates, link, trimmed, cap)

    # Get the fitted model
    fit = fit_full['fit'].copy()
    y = fit['y_fit_trim']

    return fit_full, data[1:].copy(), weights, y, y_true, y_true_trim, fit

def trim_and_cap(data, trimmed_subset=None):
    if trimmed_subset is None:
        if isinstance(data, pd.DataFrame):
            trimmed = trimmed_subset or data.dropna(1)
        else:
            raise TypeError("Cannot trim on all data")
    elif len(trimmed_subset) == 0:
        trimmed = data.dropna(axis=1).values
    else:
        num_rows_trimmed = len(trimmed_subset)
        trim = trimmed_subset[np.sum(trimmed_subset, axis=1)>num_rows_trimmed, :]
        trimmed = data[trim] # We just drop the data that wasn't trimmed.
        trimmed = trimmed[num_rows_trimmed, :]

    return trimmed, data[num_rows_trimmed], trimmed.fillna(0)

def weighting_model_sample(data, treatment, covariates, link='probit', trimmed=0, cap=100):
    """
    Fit unpenalised probit to the entire sample.
    """
    # Fit the estimated model
    y, se = sm.api.robrob(
        data['bweight'],
        treatment,
        covariates,
        'est',
        0,
        trimmed,
        cap
    )

    return {'bweight': y, 'se': se}

def weighting(data, treatment, covariates, link='probit', trimmed=0, cap=100):
    """
    Fit unpenalised probit to the entire sample.
    """
    # Fit and trim the full model
    fitted, y_fit, weights = weighting_model_sample(data, treatment, covariates, link=link, trimmed
