"""One data set with its reference, and the seed that it came from."""

import hashlib
from dataclasses import dataclass

from causalverify.references import Fit
from causalverify.scenarios.table import Table

ATTEMPTS = 40
# By how much each hidden draw in turn scales the outcome. A third is past what rounding to one digit can hide.
SCALES = (0.5, 0.3, 0.7, 0.4)


@dataclass(frozen=True)
class Draw:
    """The task's own data has no seed."""

    seed: int | None
    table: Table
    reference: Fit


@dataclass(frozen=True)
class Draws:
    """`altered` are the columns that hidden draws change. `fresh` ones share no luck with the task's own data."""

    each: tuple[Draw, ...]
    altered: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    fresh: bool = False


def seed_of(table: Table, salt: str, number: int, attempt: int) -> int:
    """Without the salt, nobody can tell the seed from the task."""
    place = f"{number} {attempt}{salt and ' '}{salt}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.sha256(hashlib.sha256(table.csv).digest() + place).digest()[:6])
