"""The statistics behind the tables. docs/tables.md gives their methods."""
