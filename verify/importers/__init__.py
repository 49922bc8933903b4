"""Turn other benchmarks, and replies that were collected elsewhere, into tasks and workflows."""
