"""The pipe on which a script's process tells its supervisor that it has started. Until then any failure is ours."""

STARTER = 100
STARTED = b"\0"
