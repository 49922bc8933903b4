"""Turn a design's error into one that names the key of task.toml."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from causalverify.references import Conventions, DesignError
from causalverify.scenarios.spec import (
    TaskError,
)


@contextlib.contextmanager
def blaming(file: Path, prefix: str, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except DesignError as error:
        table = "conventions" if error.field in Conventions.model_fields else "design"
        where = field or ".".join(filter(None, (table, error.field)))
        raise TaskError(file, prefix + where, f"{error}. Mend that key or the data") from None
