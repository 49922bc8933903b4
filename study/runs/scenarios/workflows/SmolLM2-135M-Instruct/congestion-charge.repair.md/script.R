# Introduction
# 1. The use of sample data
# 2. Sample size, control, standard deviation
# 3. Confidence interval & standard error
# 4. Variability & standard deviation
# 5. Sample proportion (c2) used prior to the sample standard deviation
# 6. The standard error
# 7. Estimated estimate
# 8. Confidence level
# 9. Variability & standard deviation
# 10. Standard deviation

# The report
# 11. Number of vehicles, distribution of vehicles
# 12. Response of the respondents across different cities
# 13. Response of the respondents across different cities
# 14. Correlations between cities
# 15. Results
#
# Response of the respondents
if <10 >0: # Ignore the last column
response < 489.0  # No standard error
if <100 >0: # Use the last column
response < 8613.0   
else 1465.0  # The value of response is not the final response to the question

# Sample size, relationship between response, and standard deviation
sample_size <- response / (12 * 5 + 1)

# Standard deviation
std_dev <- sum(sample_size / sample_size) / sample_size

# Standard error
std_err <- sum(sample_size / sample_size * sample_size) / sample_size

# Confidence Interval
confidence_interval <- confidence_interval(response, mean = 0, standard_deviation = std_err) 
confidence_interval

# Confidence level
CI = mean(response) 
ci <- median(response)

# Variability & standard deviation
sample_variance <- mean(response) / standard_deviation
std_variance <- mean(response) / standard_deviation
cov_std_err <- mean(response) / cov_std_err
cov_std_variance <- mean(response) / cov_std_variance

# Variability & standard deviation
data_file <- file.csv()
total_value <- mean(response)
value <- sum(response)

confidence_interval <- "Confidence: <p><# Confidence Interval> p."
# Number of vehicles, distribution of vehicles
number_of_vehicles <- mean(response) * proportion_units / sample_size
confidence_interval <- "Confidence: <p><# Confidence Interval> confidence."

# Variability & standard deviation
sample_variance <- mean(response) / standard_deviation
var_std_err <- mean(response) / standard_deviation
var_std_variance <- mean(response) / deviation(response)

# Variability & standard deviation
sample_variance <- mean(response) / standard_deviation
var_std_err <- mean(response) / standard_deviation
var_sf_variance = sqrt(deviation_variance * var_std_variance)

# Regression
# 1. Data
# 2. Model
#
# Number of vehicles in 
#   C = mean(response) 
# 
# Number of vehicles in each year 
 # 
# Total number of vehicles in the year, including vehicles 
#   
# Total number of vehicles in each census year 
# 
# Total number of vehicles each census year 
 # 
# Total number of vehicles each year

series = 0:size(data_file, 2:long)

plot(series, title = "Total of vehicles within the year by census, 1941", 
      xlab = "City," ylab = "Year")

# Data
data_file <- data_file[, 1:10]

# Model
carn = c(rep(NA, 1500), 
      max(rep(NA, 1500), ncol = 4)) 
sim.model(response ~, data = data_file, 
           series_by = series,
          model.type = "log") 

# Regression fit
# 1. Time.series.coefficients (in years)
residuale <- sum(sum(carn), na.rm = TRUE)
years <-  seq(-1100, 1100, by = 1000)
residuals <- residuals(~carn[, :], data =
