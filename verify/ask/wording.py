"""Every prompt of one task, by arm and stage."""

from pathlib import Path

from causalverify.references import Design
from causalverify.scenarios.prompt import fenced, prompt_of
from causalverify.scenarios.spec import FILE_NAME, TaskError, read_spec
from causalverify.scenarios.task import load_task
from causalverify.scenarios.twins import prompts
from causalverify.scenarios.twins.instructions import drops_units

_CONFIDENCE = (
    'End your reply with a line "Confidence: P", where P is the probability, from 0 to 1, that {what} those of an '
    "expert's reference analysis."
)


class Wording:
    """A task with data is loaded whole, so that a fault in it shows before anything is paid for."""

    def __init__(self, folder: Path, language: str = "python", *, confidence: bool = False) -> None:
        self.id, self.folder, self._language = folder.resolve().name, folder, language
        self._spec = read_spec(folder / FILE_NAME)
        self.is_pair = self._spec.kind == "twin"
        if not self._spec.question:
            raise TaskError(folder / FILE_NAME, "question", "it is missing, so no model can be asked; add one")
        problem = load_task(folder).problem if self._spec.kind in ("twin", "data") else None
        is_text = self._spec.kind == "context"
        what = "your method and design agree with" if is_text else "your estimate and standard error agree with"
        self._ending = f"\n\n{_CONFIDENCE.format(what=what)}" * confidence
        # Only text is kept, since the data of many pairs would not fit in memory.
        self._preview = prompts.preview(problem.table) if problem and self.is_pair else ""
        self._reference = problem.key.reference if problem else None
        self._balanced = bool(problem and self.is_pair and drops_units(problem.key.reference, problem.table.data))

    def single(self) -> str:
        return prompt_of(self._spec, self._language) + self._ending

    def design(self) -> str:
        return prompts.design_prompt(self._spec)

    def code(self, committed: Design | None) -> str:
        return prompts.code_prompt(self._spec, self._preview, committed, self._language) + self._ending

    def reference(self) -> str:
        assert self._reference is not None
        asked = self._spec, self._preview, self._reference, self._language
        return prompts.reference_prompt(*asked, balanced=self._balanced) + self._ending


def repair_prompt(first_prompt: str, reply: str, error: str) -> str:
    parts = [first_prompt.rstrip(), "You replied:", fenced(reply.strip()), "That failed:", fenced(error.strip())]
    return "\n\n".join([*parts, "Reply again, in full, with a script that works. Keep the design as it is."])
