"""Figures that a text quotes from a study, between marks that say which they are.

`<!-- study: TABLE -->` quotes a whole table, and `<!-- study: TABLE; LABEL; ...; COLUMN -->` the cell of the one row
that starts with those labels. Each ends at `<!-- /study -->`.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from causalverify import InputError
from causalverify.scenarios.spec import nearest
from causalverify.verify.report.formats.markdown import cell_of, grid_of
from causalverify.verify.report.tables import Table

_OPENS, _CLOSES = r"<!--\s*study\s*:", r"<!--\s*/\s*study\s*-->"
# Code comes first, so that a mark which it shows as an example is passed over.
_QUOTE = re.compile(
    rf"^(`{{3,}}).*?^\1|`[^`\n]*`|(?P<stray>{_CLOSES})"
    rf"|(?P<mark>{_OPENS}(?P<what>[^>]*?)-->)(?:(?:(?!{_OPENS}).)*?(?P<end>{_CLOSES}))?",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


def requoted(file: Path, tables: Mapping[str, Table]) -> bytes:
    """The file, with each quote as the tables have it."""
    try:
        text = file.read_bytes().decode()
    except (OSError, UnicodeError) as error:
        raise InputError(f"{file} cannot be read as UTF-8 ({error}); check the file that quotes the study") from None

    def current(found: re.Match[str]) -> str:
        if found["stray"]:
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"{file}: line {line} ends a quote that nothing starts; write <!-- study: TABLE -->")
        if not found["mark"]:
            return found[0]
        if not found["end"]:
            raise InputError(f"{file}: {found['mark']} is never closed; end its quote with <!-- /study -->")
        quoted = _quoted(found["what"], tables, file)
        return found["mark"] + (quoted.replace("\n", "\r\n") if "\r\n" in text else quoted) + found["end"]

    return _QUOTE.sub(current, text).encode()


def _quoted(what: str, tables: Mapping[str, Table], file: Path) -> str:
    what = " ".join(what.split())
    name, *labels = (part.strip() for part in what.split(";"))
    if name not in tables:
        raise InputError(
            f"{file} quotes the table {name!r}, which is unknown; the nearest is {nearest(name, tables)!r}"
        )
    table = tables[name]
    if not labels:
        return f"\n\n{grid_of(table) or table.caption}\n\n"
    *labels, column = labels
    if column not in table.columns:
        raise InputError(f"{file} quotes {what!r}, but the columns there are: {'; '.join(table.columns)}")
    rows = [row for row in table.rows if list(map(str, row[: len(labels)])) == labels]
    if len(rows) != 1:
        raise InputError(f"{file} quotes {what!r}, but {len(rows)} rows start so; give the first cells of one row")
    return cell_of(rows[0][list(table.columns).index(column)])
