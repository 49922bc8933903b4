Sample: 
  fit {
    dml(model = "c(covariates_dml_model)$ill_dml*")
    estimate {
      estimand = mean(outcome*distance*covariates_covariate_dml_model[length(covariates_covariate_dml_model) > 0])
      se = 0
    }
  }
  covariates_covariate_dml_model <- factor(covariates_covariate_dml_model) -- only use covariates in this column
    fit{
      dml(model = "c(covariates_dml_model)[covariates_dml_model> 0]\$ill_dml*")
      estimate{
        estimand = mean(outcome*distance*covariates_covariate_dml_model[covariates_covariate_dml_model > 0])
      }
      se = 0
    }
  }
covariates_dml_model <- factor(covariates_dml_model)
covariates_dml_model <- factor(covariates_dml_model,"control", "treatment", c("control", "treatment",))
fixed_effect <- list(covariates_dml_model[length(covariates_dml_model) > 0])
variables <- c("ill_dml*", "distance_dml*", "covariates_dml_model", "covariates_covariate_dml_model")
fitted_weights <- list(
    covariates_dml_model[length(covariates_dml_model) > 0]*
    as.numeric(covariates_covariate_dml_model[length(covariates_covariate_dml_model) > 0])*
    "weight_dml_treatment")
  )
