"""The three prompts of a pair: for a design, for its code, and for the code of the reference design."""

import json

import pandas as pd

from causalverify.references import Analysis, Design
from causalverify.references.choices import spelt_out
from causalverify.scenarios.prompt import design_request, fenced, script_request, story_of
from causalverify.scenarios.spec import TaskSpec
from causalverify.scenarios.table import Table
from causalverify.scenarios.twins.instructions import instructions

_ROWS_SHOWN = 5
_COMMIT = (
    "You have not seen the data. Commit to a design now, with the names above, and write no code. You will then see "
    "the data and be asked to code that design; it cannot be changed."
)
_SIMULATED = "The rows are simulated in the shape of the study's, so some values may look odd. They need no cleaning."
_NO_DESIGN = "You were asked to commit to a design before you saw the data, and gave none."


def design_prompt(spec: TaskSpec) -> str:
    return "\n\n".join([story_of(spec), design_request(), _COMMIT])


def code_prompt(spec: TaskSpec, data: str, committed: Design | None, language: str = "python") -> str:
    design = (
        f"Before you saw the data, you committed to this design. Code it as it stands.\n\n{shown(committed)}"
        if committed
        else _NO_DESIGN
    )
    return "\n\n".join([story_of(spec), design, data, script_request(language)])


def reference_prompt(
    spec: TaskSpec, data: str, reference: Analysis, language: str = "python", *, balanced: bool = False
) -> str:
    conventions = spelt_out(reference).conventions.model_dump(exclude_none=True, exclude={"rule", "edges"})
    given = f"Code exactly this design.\n\n{shown(reference.design)}\n\nFollow these conventions."
    told = [fenced(json.dumps(conventions), "json"), instructions(reference, balanced=balanced)]
    return "\n\n".join([story_of(spec), given, *told, data, script_request(language)])


def shown(design: Design) -> str:
    return fenced(json.dumps(design.model_dump(exclude_defaults=True)), "json")


def preview(table: Table) -> str:
    """What the prompts for code show as `data`."""
    frame = table.data.frame
    first = table.cells.head(_ROWS_SHOWN).to_csv(index=False, lineterminator="\n")
    summaries = "\n".join(f"- `{name}`: {_summary(frame[name])}" for name in frame)
    opening = f"The file data.csv has {len(frame)} rows, and starts:"
    return "\n\n".join([opening, fenced(first.rstrip(), "csv"), summaries, _SIMULATED])


def _summary(column: pd.Series) -> str:
    is_number = pd.api.types.is_numeric_dtype(column)
    kind = f"numbers from {column.min():.6g} to {column.max():.6g}" if is_number else "text"
    return f"{kind}, {column.nunique()} distinct, {column.isna().sum()} empty"
