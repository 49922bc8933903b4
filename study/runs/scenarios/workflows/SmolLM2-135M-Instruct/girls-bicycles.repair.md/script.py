# Adapted from the original JSON file
data = {
    "district": "district1",
    "school_year": "school_year1",
    "bicycles": [
        {
            "district": "district2",
            "school_year": "school_year2",
            "bicycles": {
                "district": "district3",
                "school_year": "school_year3",
                "bicycles": {
                    "district": "district4",
                    "school_year": "school_year4",
                    "bicycles": {
                        "district": "district1",
                        "school_year": "school_year",
                        "bicycles": {
                            "district": "district2",
                            "school_year": "school_year2",
                            "bicycles": {
                                "district": "district3",
                                "school_year": "school_year",
                                "bicycles": {
                                    "district": "district2",
                                    "school_year": "school_year2",
                                    "bicycles": {
                                        "district": "district3",
                                        "school_year": "school_year",
                                        "bicycles": {
                                            "district": "district4",
                                            "school_year": "school_year4",
                                            "bicycles": {
                                                "district": "district3",
                                                "school_year": "school_year",
                                                "bicycles": {
                                                    "district": "district2",
                                                    "school_year": "school_year",
                                                    "bicycles": [
                                                        "district1",
                                                        "district2",
                                                        "district3",
                                                        "district4"
                                                        ]
                                                }
                                            }
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    ],
    "outcome": "360",
    "treatment": "school_complete",
    "covariates": []
}
