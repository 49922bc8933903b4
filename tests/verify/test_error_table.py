"""A seeded slice of scripts/error-table: real scripts, in the real sandbox."""

import re
from collections import Counter
from pathlib import Path

import pytest
from error_table.cases import cases_of
from error_table.tally import measure
from support import ONE_OF_EACH

from causalverify.scenarios.catalogue import find_tasks

SLICES = [("loan-register", "ride-hailing-entry", "free-port"), ("fish-landings", "data-breaches", "job-club")]


@pytest.mark.slow
@pytest.mark.parametrize("names", SLICES, ids=lambda names: names[0])
def test_no_verdict_is_wrong(names, tmp_path):
    tally = measure([find_tasks()[name] for name in names], tmp_path)
    assert [remark for remark in tally.remarks() if "fixed:" in remark or "did not run" in remark] == []
    assert tally.meets_goals and min(Counter(each.case.kind for each in tally.judged).values()) >= 6


def test_every_generator_has_right_scripts_in_three_styles():
    counts = {name: Counter(case.kind for case in cases_of(find_tasks()[name])) for name in ONE_OF_EACH}
    assert [name for name, count in counts.items() if count and (count["right"] < 3 or count["listed"] < 3)] == []


def test_the_scripts_are_written_apart_from_the_references():
    sources = (Path(__file__).parents[2] / "benchmarks/error_table").glob("*.py")
    assert [file.name for file in sources if re.search(r"causalverify\.references", file.read_text())] == []
