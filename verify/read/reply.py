"""Take the code and the design out of a model's whole reply."""

import ast
import json
import re
import textwrap
from dataclasses import dataclass

from markdown_it import MarkdownIt

from causalverify.references.syntax import plain_text
from causalverify.verify.read.declaration import Declaration, declaration_in
from causalverify.verify.read.direction import direction_in
from causalverify.verify.read.notebook import without_magics
from causalverify.verify.read.objects import objects_in, plain_key
from causalverify.verify.read.python import parsed
from causalverify.verify.verdict import Direction

_LANGUAGES = {"python": r"i?py(thon)?[\d.]*", "r": r"r|rscript|rlang|splus"}
_THINKING = re.compile(r"\A\s*<(think|thinking|reasoning)>.*?</\1>", re.DOTALL | re.IGNORECASE)
_END_OF_THINKING = re.compile(r"^[ \t]*</think(ing)?>", re.MULTILINE | re.IGNORECASE)
_OPENING = re.compile(r"(?P<indent>[ \t]*)(?P<mark>`{3,}|~{3,})[ \t]*[\w{.][^`]*")
# Pasted from a web page, it may have no-break or invisible spaces.
_FENCE_LINE = re.compile(r"^(?:[^\S\n]|[\u200b\u2060\ufeff])*+(?:```|~~~).*", re.MULTILINE)
# Markdown would read these as prose, but no reader would.
_GLUED_OPENING = re.compile(r"^([^`\n]*[^`\s>*+.)-]|[^`\n]*[a-z][.)]) *(```(?:python3?|py|r|json))[ \t]*$", re.M | re.I)
# Sample output under the language's label. No R code starts so.
_OUTPUT_OF_R = re.compile(r'\s*(\[\d+\] |\{\s*"[\w. ]+"\s*:)')
_CONFIDENCE = re.compile(
    r"^[ *_#>`-]{0,8}confidence[ *_]{0,4}[:=][ *_]{0,6}"
    r"(\d{1,3}(?:[.,]\d{1,9})?|\.\d{1,9})(?![.,]?\d| ?/| out of) ?(%?)",
    re.MULTILINE | re.IGNORECASE,
)
_MOST_DESIGNS = 200
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["inline", "code", "reference"])


@dataclass(frozen=True)
class Reply:
    """`cut_off` is true if the last code fence never closes. `design_fault` says why a design counts for nothing."""

    language: str | None
    script: str
    declaration: Declaration | None
    cut_off: bool = False
    confidence: float | None = None
    direction: Direction = "none"
    design_fault: str | None = None


@dataclass(frozen=True)
class _Fence:
    label: str
    text: str
    lines: range
    closed: bool

    @property
    def language(self) -> str | None:
        named = next((name for name, pattern in _LANGUAGES.items() if re.fullmatch(pattern, self.label)), None)
        return None if named == "r" and _OUTPUT_OF_R.match(self.text) else named


def read_reply(text: str) -> Reply:
    text = re.sub(r"\r\n?", "\n", text)
    text = _FENCE_LINE.sub(lambda line: plain_text(line[0]), text)
    text = _unwrapped(_GLUED_OPENING.sub(r"\1\n\2", without_thinking(text)))
    fences = _fences(text)
    sizes = {name: sum(len(fence.text) for fence in fences if fence.language == name) for name in _LANGUAGES}
    if any(sizes.values()):
        language = max(sizes, key=sizes.__getitem__)
        code = [fence for fence in fences if fence.language == language]
    else:
        bare = [fence for fence in fences if not fence.label] if fences else [_Fence("", text, range(0), True)]
        language, code = _unlabelled_code(bare)
    script = "\n".join(fence.text for fence in code)
    if language == "python":
        script = without_magics(script)
    is_open = bool(code and not code[-1].closed)
    prose = _prose(text, fences)
    declaration = _declaration(prose, fences, code)
    said = _confidence(prose), direction_in(prose), None if declaration else _broken_design(fences)
    return Reply(language if code else None, script, declaration, is_open, *said)


def without_thinking(text: str) -> str:
    """A chat template may supply the opening tag, so that the reply has only the closing one."""
    if (bare := _THINKING.sub("", text)) != text or not (end := _END_OF_THINKING.search(text)):
        return bare
    return text[end.end() :] if text[end.end() :].strip() and "<think" not in text[: end.start()].lower() else text


def _confidence(prose: str) -> float | None:
    """The last line of prose such as `Confidence: 0.8` or `**Confidence:** 80%`."""
    found = _CONFIDENCE.findall(plain_text(prose))
    chance = float(found[-1][0].replace(",", ".")) / (100 if found[-1][1] else 1) if found else None
    return chance if chance is not None and chance <= 1 else None


def _prose(text: str, fences: list[_Fence]) -> str:
    lines = _aligned(text.split("\n"))
    for fence in fences:
        lines[fence.lines.start : fence.lines.stop] = [""] * len(fence.lines)
    return "\n".join(lines)


def _unwrapped(text: str) -> str:
    """Some models put their whole reply into one `markdown` fence."""
    match = re.fullmatch(r"\s*(`{3,})(?:markdown|md)[ \t]*\n(.*)\n\1\s*", text, re.DOTALL)
    return match[2] if match else text


def _fences(text: str) -> list[_Fence]:
    lines = _aligned(text.split("\n"))
    fences = []
    for token in _MARKDOWN.parse("\n".join(lines) + "\n"):
        if token.type == "fence" and token.map:
            first, end = token.map
            closed = end - first > token.content.count("\n") + 1
            label = re.match(r"[{. ]*(?:code-cell} *)?([\w.]*)", token.info.lower())
            content = token.content if closed else token.content.rstrip().removesuffix(token.markup) + "\n"
            fences.append(_Fence(label[1] if label else "", textwrap.dedent(content), range(first, end), closed))
    return fences


def _aligned(lines: list[str]) -> list[str]:
    """Labelled fences moved to the margin.

    Markdown ends a fence in a list at the first line that is indented less than the list, and does not end any at the
    next opening. Models do both, and mean the code to go on or to stop there.
    """
    aligned: list[str] = []
    mark, indent, margin = "", 0, 0
    for number, line in enumerate(lines):
        opening = _OPENING.fullmatch(line)
        depth = len(line) - len(line.lstrip())
        if opening and (not mark or (opening["mark"] == mark and depth <= indent)):
            aligned += [mark] if mark else []
            mark, indent = opening["mark"], len(opening["indent"])
            following = next((other for other in lines[number + 1 : number + 50] if other.strip()), "")
            margin = min(indent, len(following) - len(following.lstrip()))
            aligned.append(line.lstrip())
        elif mark and line.strip().startswith(mark) and not line.strip().strip(mark[0]) and depth <= indent + 3:
            aligned.append(mark)
            mark = ""
        else:
            aligned.append(line[min(margin, depth) :] if mark else line)
    return aligned


def _unlabelled_code(fences: list[_Fence]) -> tuple[str, list[_Fence]]:
    """Only where no fence names a language. Output does not pass for code, which imports or calls something."""
    if any(re.search(r"^[ \t]*(library\(|\w+ *<- *\w)", fence.text, re.MULTILINE) for fence in fences):
        return "r", [fence for fence in fences if re.search(r"<-|^[ \t]*[\w.]+\(", fence.text, re.MULTILINE)]
    code = [fence for fence in fences if _is_python(fence.text) or (fence.lines and _imports(fence.text))]
    return "python", code if any(_imports(fence.text) for fence in code) else []


def _imports(text: str) -> bool:
    return bool(re.search(r"^(import \w|from [\w.]+ import )", text, re.MULTILINE))


def _is_python(text: str) -> bool:
    tree = parsed(text)
    return tree is not None and any(isinstance(node, ast.Call | ast.Import) for node in ast.walk(tree))


def _declaration(prose: str, fences: list[_Fence], code: list[_Fence]) -> Declaration | None:
    """In a JSON fence if there is one, else in another fence or the prose. Code is not a declaration."""
    taken = set(code)
    others = [fence for fence in fences if fence not in taken and not fence.language]
    places = (
        [fence.text for fence in others if fence.label.startswith("json")],
        [*(fence.text for fence in others), *([prose] if fences or not code else [])],
    )
    found = (declaration_in(each for text in _candidates(texts) for each in objects_in(text)) for texts in places)
    return next(filter(None, found), None)


def _broken_design(fences: list[_Fence]) -> str | None:
    for text in _candidates([fence.text for fence in fences if fence.label.startswith("json")])[-1:]:
        try:
            json.loads(text)
        except (ValueError, RecursionError) as error:
            return f"the design in the reply was not read, since it is not valid JSON ({error})"
    return None


def _candidates(texts: list[str]) -> list[str]:
    """Of a reply that repeats itself without end, the last ones."""
    return [text for text in texts if "method" in plain_key(text)][-_MOST_DESIGNS:]
