"""Read workflows, run them, score the four layers, store the run and show it."""
