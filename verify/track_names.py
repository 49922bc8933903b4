"""The table of tracks. It loads none of them, so that a command's help comes at once."""

ANALYSIS = "analysis"  # the four layers

# Each with how the ids of its items start. Its package in `tracks` has its name.
TRACKS = {
    "study-design": ("design-",),
    "evidence": ("evidence-", "cladder-"),
    "mechanisms": ("mechanisms-", "replayscm-"),
    "discovery": ("discovery-",),
}


def likely_track(item: str) -> str | None:
    """By its id alone, for a hint."""
    return next((name for name, starts in TRACKS.items() if item.lower().startswith(starts)), None)
