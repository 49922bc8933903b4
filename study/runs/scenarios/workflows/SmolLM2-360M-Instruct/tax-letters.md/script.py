# Import necessary libraries
import time


class TaxOfficeChangesInDays:
    def __init__(self, tax_office: str, days_to_pay: int, helpline_minutes: int, new_letter: bool):
        self.tax_office = tax_office
        self.days_to_pay = days_to_pay
        self.helpline_minutes = helpline_minutes
        self.new_letter = new_letter

    @classmethod
    def test(cls, data: list, output_location: str, threshold: int, coverage_level: int) -> {}:
        """Find new letters, and determine how many of a particular `new_letter` type will be printed."""
        trial = 0
        for t in range(0, len(data), 4):  # Iterate over data 4x per tax office
            day = data[t + 0][0]
            hours = data[t + 1][1]
            if abs(threshold - day) <= 4 * hours <= threshold + 4 * hours:
                trial += 1
                if cls.new_letter and trial == 2:
                    data[t + 2][0] = hour, hour, hour, hour  # Print `new_letter`
                elif trial % coverage_level == 0:
                    data[t + 3][0] = hour, hour, hour, hour  # Print `new_letter`
        result = {new_letter: result for result, new_letter, _, _ in zip(new_letter, cls.new_letter, cls.new_letter, cls.new_letter)}

        output = {
            'estimate': result[cls.new_letter],
            'se': result.get('test_errors', 0) + sum(error**2 for error in result.values()),
            'confidence': P,
        }

        return output

# Extract data
tax_office = '98B73070-D60E-42A8-B3F8-89365336A0CB'
days_to_pay = [day for day, _, _, _ in 1651646, 1651649]
helpline_minutes = [hel_minutes for hel_minutes, _, _, _ in range(12345, 84193) if hel_minutes % 1 != 0]
new_letter = True

# Test
taxo = TaxOfficeChangesInDays(tax_office, 14, 861472, True, True)
data = [('Pavagato Avento', 17, 200,), ('Luigi Vitei', 30, 230), ('Vittorio Sacco', 80, 150), ('Pavagato Avento', 12, 220)]
result = dict(map(lambda x: (x[1], x[0]), zip(range(len(data)), data)))
print(f"Tax office: {taxo}")
print(f"Days to pay: {days_to_pay}")
print(f"Hours:   {helpline_minutes}")
print(f"Test day: {TaxOfficeChangesInDays(taxo, days_to_pay, helpline_minutes, dict(zip(range(len(data)), data))))
print(f"Test result: {taxo.test(data, 'outcome_and_results_here', 0.5)}")
