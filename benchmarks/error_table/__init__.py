"""Measure the verifier's own errors, on scripts that share no code with `references/`."""
