"""The table of formats. It loads no reader, so that the command's help comes at once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    """`reader` is a module here with `read(Request, Log) -> Contents`. `source` says what SOURCE is.

    Its replies answer the items of `track`, if it has one.
    """

    reader: str
    source: str
    takes_model: bool = False
    takes_columns: bool = False
    track: str | None = None


FORMATS = {
    "causalverify": Format("release", "the top folder of the CausalVerify paper's release"),
    "causcibench": Format("causcibench", "CauSciBench's top folder, its data folder or a JSON file"),
    "cladder": Format("cladder", "CLadder's zip, its folder, or one of its files of questions"),
    "replayscm": Format("replayscm", "ReplaySCM's runtime YAML or predictions, or a folder", True, track="mechanisms"),
    "studies": Format("studies", "your own studies for study-design, as JSON, JSON Lines or CSV"),
    "inspect": Format("inspect_logs", "a log of Inspect AI, or a folder of them", takes_model=True),
    "jsonl": Format("sheets", "JSON Lines with model, task and response, or a folder", True, True),
    "csv": Format("sheets", "a sheet with those columns, or a folder", True, True),
}
