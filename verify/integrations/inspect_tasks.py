"""The tasks that `inspect eval causalverify/...` finds through the entry point."""
