"""The shipped scenarios: their breadth, their words, and that they never change unnoticed."""

import hashlib
import itertools
import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from support import SCENARIOS, SPECS

from causalverify.references.methods import STRATEGIES
from causalverify.scenarios.catalogue import CATALOGUE_VERSION, find_tasks
from causalverify.scenarios.draws import draws_of
from causalverify.scenarios.generators import GENERATORS
from causalverify.scenarios.prompt import story_of
from causalverify.scenarios.task import load_task
from causalverify.scenarios.task_data import table_of
from causalverify.verify.audit import wording

PINS = Path(__file__).with_name(f"catalogue-{CATALOGUE_VERSION}.json")
FOLDERS = find_tasks()


def hashes(name):
    task = load_task(FOLDERS[name])
    key = task.spec.model_dump_json(include={"design", "conventions", "alternatives"}, exclude_defaults=True)
    parts = {"data": table_of(task.spec, task.file).csv, "story": story_of(task.spec).encode(), "key": key.encode()}
    parts |= {"hidden": draws_of(task, task.problem, 2).each[1].table.csv} if task.problem else {}
    return " ".join(f"{part}:{hashlib.sha256(content).hexdigest()[:12]}" for part, content in parts.items())


@pytest.mark.parametrize("name", sorted({*SCENARIOS, *(json.loads(PINS.read_text()) if PINS.exists() else ())}))
def test_a_scenario_is_as_it_was_pinned(name):
    assert hashes(name) == json.loads(PINS.read_text())[name]


def test_the_catalogue_is_broad():
    methods = Counter(spec.design.method for spec in SCENARIOS.values())
    assert len(SCENARIOS) >= 120 and methods.keys() == STRATEGIES.keys()
    assert {spec.generator.name for spec in SCENARIOS.values()} == GENERATORS.keys() and len(GENERATORS) >= 20
    assert methods["did"] + methods["event_study"] + methods["staggered_did"] >= 20
    assert min(methods["iv"], methods["rdd"], methods["matching"] + methods["weighting"]) >= 20
    assert methods["abnormal_returns"] >= 12 and methods["not_identified"] >= 8
    domains = Counter(spec.domain for spec in SCENARIOS.values())
    assert (
        domains.keys() == {"economics", "finance", "medicine", "education", "climate"} and min(domains.values()) >= 20
    )


def test_it_has_every_trap_and_no_favourite_sign():
    traps = Counter(trap for spec in SCENARIOS.values() for trap in spec.generator.traps())
    wanted = {"staggered adoption", "changing effects", "serial correlation", "mediator", "collider", "poor overlap"}
    wanted |= {"invalid instrument", "treated below the cutoff", "missing values", "unbalanced panel"}
    assert min(traps[trap] for trap in wanted) >= 4 and traps["simpson"] >= 10
    signs = Counter((spec.generator.effect > 0) - (spec.generator.effect < 0) for spec in SCENARIOS.values())
    assert abs(signs[1] - signs[-1]) <= 6 and signs[0] >= 10


@pytest.mark.parametrize("name", SPECS)
def test_a_prompt_gives_nothing_away_and_invents_no_column(name):
    assert list(wording.faults(SPECS[name], list(SPECS[name].columns))) == []


def test_no_column_of_a_scenario_is_named_for_its_role():
    roles = re.compile(r"^([dtxyz]\d?|treat\w*|post|pre|control|cutoff|cohort|outcome|weight|unit|time|group)$")
    assert [column for spec in SCENARIOS.values() for column in spec.columns if roles.match(column)] == []


def test_a_story_takes_its_numbers_from_its_parameters():
    tables = {name: tomllib.loads((FOLDERS[name] / "task.toml").read_text()) for name in SCENARIOS}
    assert [name for name, table in tables.items() if re.search(r"\d", table["question"] + table["context"])] == []


def test_no_two_stories_are_alike():
    contexts = (tomllib.loads((FOLDERS[name] / "task.toml").read_text())["context"] for name in SCENARIOS)
    pairs = [set(itertools.pairwise(text.lower().split())) for text in contexts]
    assert max(len(first & second) / len(first | second) for first, second in itertools.combinations(pairs, 2)) < 0.15


if __name__ == "__main__":
    pinned = json.loads(PINS.read_text()) if PINS.exists() else {}
    PINS.write_text(json.dumps({name: pinned.get(name) or hashes(name) for name in SCENARIOS}, indent=1) + "\n")
