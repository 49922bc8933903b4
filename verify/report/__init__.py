"""Show a stored run in the terminal."""
