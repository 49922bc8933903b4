"""What a script's own text says of its output and its fits. It is only searched for words."""

import functools
import re

from causalverify.verify.read.headline import words

_ASSIGNED = re.compile(r"\s*([\w.]+)\s*(?:<-|=(?!=))")
_HUNDREDFOLD = re.compile(r"\* ?(100|1e2|10000|1e4|10_000)(?!\d)|(?<![\d.])(100|10000|1e4)(\.0)? ?\*|\.\d%\}|percent\(")
_LINES_OF_COMMENT = 4


class Source:
    def __init__(self, script: str) -> None:
        self._lines = [line[:400] for line in script.split("\n")[:5000]]
        self._code = [_letters(re.sub(r"\\[nt]|^\s*#.*", " ", line)) for line in self._lines]
        code = words.plain(" ".join(re.sub(r"\\[nt]|^\s*#.*", " ", line) for line in self._lines))
        self._quoted = set(re.findall(r"[^\W\d_]+", code))
        self.line_of = functools.cache(self._line_of)

    def _line_of(self, printed: str) -> int | None:
        """The first that holds the words with which a printed line starts. A library's lines have none."""
        start = _letters(printed)[:24]
        return (
            next((number for number, line in enumerate(self._code, start=1) if start in line), None) if start else None
        )

    def has_words(self, label: str) -> bool:
        """Most of them, since names and levels from the data may be pasted in."""
        own = re.findall(r"[^\W\d_]+", label)
        return bool(own) and sum(word in self._quoted for word in own) > 0.6 * len(own)

    def remarks(self, lines: tuple[int, ...]) -> str:
        """The names that these lines assign, and the comments on and just above them."""
        found = []
        for number in (number for number in lines if 0 < number <= len(self._lines)):
            if not re.match(r"\s*main\(\)", line := self._lines[number - 1]):
                found += [
                    *(name[1].replace(".", " ") for name in [_ASSIGNED.match(line)] if name),
                    line.partition("#")[2],
                ]
                found += self._comment_above(number)
        return words.plain(" ; ".join(found))

    def is_hundredfold(self, printed: str) -> bool:
        """Whether the statement that prints this multiplies, or a variable in it was multiplied."""
        if (number := self.line_of(printed)) is None:
            return False
        statement = " ".join(self._lines[number - 1 : number + self._continued(number)])
        names = set(re.findall(r"[\w.]+", statement))
        setting = (line for line in self._lines if (name := _ASSIGNED.match(line)) and name[1] in names)
        return any(map(_HUNDREDFOLD.search, (statement, *setting)))

    def _continued(self, number: int) -> int:
        depth = 0
        for more, line in enumerate(self._lines[number - 1 : number + 5]):
            if (depth := depth + line.count("(") - line.count(")")) <= 0:
                return more
        return 0

    def _comment_above(self, number: int) -> list[str]:
        """Within its paragraph."""
        comment: list[str] = []
        for line in reversed(self._lines[max(0, number - 1 - 2 * _LINES_OF_COMMENT) : number - 1]):
            if line.lstrip().startswith("#"):
                comment.append(line.strip("# -="))
            elif comment or not line.strip():
                break
        return comment[-_LINES_OF_COMMENT:]


def _letters(text: str) -> str:
    return "".join(re.findall(r"[^\W\d_]", text.casefold()))
