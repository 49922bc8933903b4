"""What a generator promises: its graph is that of its data, its draws move, and its errors say what to mend."""

import networkx
import numpy as np
import pytest
from support import EXPERIMENT, ONE_OF_EACH, SCENARIOS, experiment, write_scenario, write_task

from causalverify.scenarios.catalogue import find_tasks
from causalverify.scenarios.draws import draws_of
from causalverify.scenarios.generators import Exposure
from causalverify.scenarios.generators.world import Measure, World
from causalverify.scenarios.spec import TaskError
from causalverify.scenarios.task import load_task

FOLDERS = find_tasks()
WITH_A_KEY = [name for name in ONE_OF_EACH if SCENARIOS[name].design.method != "not_identified"]


class Nudged(World):
    """A world in which one measure is set a little higher than its equation says."""

    target = None

    def measure(self, column, values, **options):
        super().measure(column, values + 0.5 * (column == self.target), **options)


@pytest.mark.parametrize("name", [name for name, spec in SCENARIOS.items() if isinstance(spec.generator, Exposure)])
def test_moving_a_column_moves_none_but_its_descendants(name):
    generator = SCENARIOS[name].generator

    def simulated(target):
        world = Nudged(1, generator.size(), effect=0.5)
        world.target = target
        generator.simulate(world)
        return world, {column.name: world.recorded(column) for column in generator.columns()}

    world, before = simulated(None)
    graph = networkx.DiGraph(world.edges)
    graph.add_nodes_from(before)
    # At a shared threshold the score stands behind a node that has no arrow from it, on purpose.
    for column in (
        each for each in generator.columns() if isinstance(each, Measure) and generator.name != "shared_threshold"
    ):
        moved = {key for key, values in simulated(column)[1].items() if not np.array_equal(values, before[key])}
        assert column.name in moved and moved - {column.name} <= networkx.descendants(graph, column.name)
    assert generator.outcome.name in networkx.descendants(graph, generator.treatment.name)


@pytest.mark.parametrize("name", WITH_A_KEY)
def test_hidden_draws_are_new_data_of_the_same_kind_that_no_constant_fits(name):
    task = load_task(FOLDERS[name])
    own, hidden = draws_of(task, task.problem, 2).each
    assert hidden.table.data.frame.dtypes.equals(own.table.data.frame.dtypes)
    assert own.reference.estimate * hidden.reference.estimate < 0
    assert own.reference.se is None or 0.8 * own.reference.se > 1.25 * hidden.reference.se
    for column in (each for each in task.spec.generator.columns() if isinstance(each, Measure)):
        values = own.table.data.frame[column.name].dropna()
        assert values.between(*column.range).all() and values.isin(column.range).mean() < 0.01


@pytest.mark.parametrize("name", ["plastic-bag-levy", "benefit-cap"])
def test_a_salt_changes_the_hidden_draws_alone_and_always_in_the_same_way(name):
    task = load_task(FOLDERS[name])
    plain, first, again, other = (
        [each.table.csv for each in draws_of(task, task.problem, 3, salt).each] for salt in ("", "a", "a", "b")
    )
    assert first == again and plain[0] == first[0] == other[0]
    assert len({*plain[1:], *first[1:], *other[1:]}) == 6


def test_one_parameter_moves_the_story_the_data_and_the_key_together(tmp_path):
    task = load_task(write_scenario(tmp_path, "merit-scholarship", cutoff=65.5, side="below"))
    frame = task.problem.table.data.frame
    assert "at least 65.5" in task.spec.context and "`exam_score` is below 65.5" in task.spec.context
    assert (task.spec.design.cutoff, task.spec.design.treated_side) == (65.5, "below")
    assert frame.scholarship.equals((frame.exam_score < 65.5).astype(int))


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"name": "panel"}, "generator.name", "choose from two_waves"),
        ({"name": ["panel_policy"]}, "generator.name", "choose from"),
        ({"strat": 2012}, "generator.strat", "nearest is 'start'"),
        ({"start": 1990}, "generator", "start must lie after 2008"),
        ({"units": 10**6}, "generator", "from 20 to 1,000,000"),
        ({"units": 2}, "generator", "cannot be fitted"),
        ({"seed": -1}, "generator.seed", "greater than or equal to 0"),
        ({"unit": {"name": "levy", "note": ""}}, "generator", "same name"),
        ({"unit": {"name": "a b", "note": ""}}, "generator.unit.name", "pattern"),
        ({"unit": {"name": "a", "notes": ""}}, "generator.unit.notes", "nearest is 'note'"),
        ({"outcome": {"name": "y", "note": "", "range": [5, 1]}}, "generator.outcome", "lower end"),
        ({"tables": {"context": "It rose by {effect}."}}, "context", "no parameter that a story may show"),
        ({"tables": {"question": 3}}, "question", "text in quotes"),
        ({"tables": {"design": EXPERIMENT}}, "design", "the generator supplies it"),
        ({"tables": {"data": "data.csv"}}, "data", "the generator supplies it"),
    ],
)
def test_a_bad_scenario_names_the_field_and_the_remedy(tmp_path, changes, field, message):
    with pytest.raises(TaskError, match=message) as caught:
        load_task(write_scenario(tmp_path, "plastic-bag-levy", **changes))
    assert caught.value.field == field


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_extreme_parameters_load_or_are_refused_clearly(tmp_path, name):
    """Anything but a `TaskError` would reach the user as a traceback."""
    fields = type(SCENARIOS[name].generator).model_fields
    outcomes = []
    for key in (key for key in ("rows", "units", "periods", "each", "firms", "horizon", "offices") if key in fields):
        try:
            outcomes.append(load_task(write_scenario(tmp_path / key, name, **{key: 2 if key != "horizon" else 99})).id)
        except TaskError as error:
            outcomes.append(error.field)
    assert outcomes and all(each.removeprefix("generator.") in {*fields, "generator"} for each in outcomes)


def test_no_eligible_draw_is_an_error_of_the_task(tmp_path):
    task = load_task(write_scenario(tmp_path, "plastic-bag-levy", units=8))
    with pytest.raises(TaskError, match="few treated clusters"):
        draws_of(task, task.problem, 2)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ({"edges": ["d -> y", "u -> y"]}, "no column 'u'.*`hidden`"),
        ({"edges": ["d => y"]}, "is no arrow"),
        ({"edges": ["d -> y -> x -> d"]}, "cycle"),
        ({"edges": ["x -> y"]}, "treatment to be one column"),
    ],
)
def test_a_bad_graph(tmp_path, graph, message):
    with pytest.raises(TaskError, match=message) as caught:
        load_task(write_task(tmp_path, experiment(), EXPERIMENT, graph=graph))
    assert caught.value.field == "graph.edges"
