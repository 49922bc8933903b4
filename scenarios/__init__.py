"""The questions: the task format, its data, its hidden draws and the shipped catalogue."""
