"""Other harnesses and clusters. Each module imports its extra only when it is used."""
