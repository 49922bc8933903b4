import math

# We assume that the company has a stock option and will make an order
def calculate_return(company, order):
    # Calculate total total returns
    total_return = sum(order["total_return"] / order["total_returns"])
    total_return /= math.sqrt(order["total_returns"])

    # Calculate the proportion of proportion and the proportion of proportion to total returns
    proportion_total = total_return / math.sqrt(order["total_return"])
    proportion_total /= (math.sqrt(order["total_returns"])*math.sqrt(order["total_returns"]))
    proportion_total /= 1 - proportion_total

    # Calculate the proportions
    proportion_one = math.floor(number_of_proportions / order["price"])
    proportion_two = number_of_proportions // order["price"]

    # Calculate the probability of the order "order" making a return "order" within a time span or more
    return (pois >= 0 * proportion_one / proportion_total) or (pois <= 0 * proportion_two * proportion_total) % 0


def experiment(data, group=1):
    if company == "company1":
        day = "1 day"
    elif company == "company2":
        day = "n days"
    elif company == "company3":
        day = "n days"
    else:
        day = "day"
    index = company + day + "day"

    # Get data from the database
    for day_row in data.iterrows():
        day_name["total_return"] = str(day_row["total_return"])
        day_name["total_returns"] = str(day_row["total_returns"])
        company_price = day_row["price"]
        if group == 1:
            company = company + year[day_row["stock_option_code"]]
        else:
            if group == 2:
                company = company + year[day_row["stock_option_code"]]
            else:
                company = company + year[day_row["stock_option_code"]/2]

        # Calculate the returns
        return calculate_return(company, (day_row + dateutil.parse(year[day_row]["date_time"])['days']).int())

    # If no data in this column is needed, we run model
    if not (day+1 in result):
        n_points_to_reject = 20

        # We test with at least 25 p=15,496 to leave a non-outlier
        day = day + 1
        if day!= result[day]:
            for i in range(i+1, result[day]):
                day += 1
            n_points_to_reject -= i

        # Run with at least 1.1 p = 150 to leave a non-outlier
        number_of_samples = n_points_to_reject * 0.496

        # Create test_data list
        test_data = ["year_" + str(index) + "day_name\x1c0 " + str(line) + "  year_name\x1c" + str(day_name) + "day_name\x1c\n"]]
        model.fit(
            test_data, {
                "year_price": year[day_row["stock_option_code"]],
                "stock_name": stock_option_code,
                "price": company,
                "d" 128,
                "x"  "$" ,
                "index"      "number_of_points_to_reject"       "p"                 "Number of p"                 "d"      "number_of_samples"  
                }, model=company, threshold=[0,1,0.5])  # 0.5 is the proportion of sample with reference to model

        # Run test
        print(f"Test results: {model.summary}")
        if i == 0:
            data = test_data[0]
        if i == 1:
            for i in range(i+1, test_data[0]):
                data = test_data[i]
            for i in range(1, len(test_data)):
                a = 0
                    for i in range(len(data)):
                        if data[i][company] == "price":
                            a += len(train_data[i-1][i])
                        if a != 0.5:
                            break
                if (a != 0.5) and (a!= 5):  # No value below
