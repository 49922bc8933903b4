"""A table as Markdown, CSV or LaTeX. In each, a name that a model or a file supplied stays text."""

from collections.abc import Callable

from causalverify.verify.report.formats.latex import as_latex
from causalverify.verify.report.formats.markdown import as_markdown
from causalverify.verify.report.formats.spreadsheet import as_csv
from causalverify.verify.report.tables import Table

FORMATS: dict[str, Callable[[Table], str]] = {"md": as_markdown, "csv": as_csv, "tex": as_latex}
