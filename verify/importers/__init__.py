"""Turn other benchmarks, and replies that were collected elsewhere, into tasks and workflows."""

from causalverify.verify.importers.formats import FORMATS, import_source
from causalverify.verify.importers.report import Report
from causalverify.verify.importers.sheets import Columns

__all__ = ["FORMATS", "Columns", "Report", "import_source"]
