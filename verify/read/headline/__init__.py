"""Pick the result of a script that reports none, from the fits that it made and what it printed."""
