"""The HTML report: one file that works offline."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import jinja2

from causalverify import __version__
from causalverify.verify.report.formats import cells
from causalverify.verify.report.merging import has_draws
from causalverify.verify.report.page.curves import plot_of
from causalverify.verify.report.page.workflows import PER_CHUNK, Workflows
from causalverify.verify.report.results import Results
from causalverify.verify.report.rows import STEPS
from causalverify.verify.report.tables import Table
from causalverify.verify.report.terminal import escaped
from causalverify.verify.score.equality import BAND_ESTIMATE, BAND_SE
from causalverify.verify.verdict import LAYERS

_HERE = Path(__file__).parent
_SCRIPTS = ("elements.js", "plot.js", "detail.js", "browse.js")
_MOST_ROWS = 500


def page_of(results: Results, tables: Mapping[str, Table]) -> Iterator[str]:
    """In pieces, so that a large run is never in memory whole."""
    script = "\n".join(['"use strict";', *((_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS)])
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"parts": cells.parts_of, "caption": cells.caption_of, "shown": escaped}
    templates.tests |= {"drawn": has_draws}
    tracks = sorted({row.track for row in results.answers})
    return templates.get_template("page.html").generate(
        results=results,
        runs=[
            (folder.path.resolve().name, each) for folder, each in zip(results.folders, results.manifests, strict=True)
        ],
        count=len(results.rows) + len(results.answers),
        models=len({row.model for row in results.every_row()}),
        tasks=len({row.task for row in results.every_row()}),
        summaries=[next(each for name, each in tables.items() if name.startswith(f"{track}-")) for track in tracks],
        budget=plot_of(tables["discovery-budget"]) if "discovery-budget" in tables else None,
        unjudged=Counter(row.respondent for row in results.rows if "harness" in row.marks),
        tables=tables,
        most_rows=_MOST_ROWS,
        workflows=Workflows(results),
        settings={"perChunk": PER_CHUNK, "layers": LAYERS, "band": BAND_ESTIMATE, "bandOfErrors": BAND_SE},
        layers=LAYERS,
        steps=STEPS,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=(_HERE / "page.css").read_text(encoding="utf-8"),
        version=__version__,
    )
