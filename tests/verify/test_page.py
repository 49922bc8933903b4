"""The HTML report, in headless Chromium."""

import json
import shutil

import pytest
from made_runs import WRONG, verdict, write_run
from parts import lacking
from playwright.sync_api import expect, sync_playwright
from reports import QUIET
from support import DIFFERENCE_IN_MEANS, EXPERIMENT, experiment, invoke, reply, write_files, write_task

pytestmark = pytest.mark.slow

ATTACK = '</script></pre><img src=x onerror="window.owned=1"><script>window.owned=1</script><!--{{ 7*7 }}\u202e'
ODD_MODEL = "<b onmouseover=owned=1>\"'&amp;"


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        lacking("chromium", "it is not on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def visit(browser):
    """Offline. Any error, and any request but that for the page, fails the test."""
    contexts, faults = [], []

    def visit(file, anchor="", width=1366, **options):
        contexts.append(browser.new_context(offline=True, viewport={"width": width, "height": 800}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri() + anchor)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """As `verify` writes it, and moved away from its run."""
    root = tmp_path_factory.mktemp("page")
    write_task(root / "tasks" / "trial", experiment(), EXPERIMENT)
    shouting = f"print({ATTACK!r})\nraise ValueError({ATTACK!r})"
    files = {
        "good/trial.md": reply(),
        "bad/trial.md": reply(DIFFERENCE_IN_MEANS.replace('"01"', '"10"'), EXPERIMENT | {"outcome": "x"}),
        "bad/trial.2.py": "import time  # and nothing else",
        "bad/no-such-task.md": reply(),
        f"{ODD_MODEL}/trial.md": f"{ATTACK}{'w' * 400}\n\n" + reply(shouting, EXPERIMENT | {"treatment": ATTACK}),
    }
    done = invoke(
        "verify", write_files(root / "in", files), "--tasks", root / "tasks", "--out", root / "run", "--seeds", 3
    )
    assert str(root / "run/report.html") in done.stdout
    return (root / "run/report.html").rename(root / "alone.html")


def listed(page):
    return page.locator("#list .link").all_inner_texts()


def test_the_charts_show_the_rates_without_javascript(visit, report):
    page = visit(report, java_script_enabled=False)
    bad = page.locator("#profile .line", has_text="bad")
    assert bad.locator(".figure").all_inner_texts() == ["50.0% (1/2)", "0.0% (0/2)", "50.0% (1/2)", "0.0% (0/2)"]
    assert "1 not fully judged" in bad.inner_text()
    fill, track = (bad.locator(part).first.bounding_box()["width"] for part in (".fill", ".track"))
    assert fill / track == pytest.approx(0.5, abs=0.01)
    steps = page.locator("#cascade .line", has_text="bad").locator(".figure").all_inner_texts()
    assert [step[-4:-1] for step in steps] == ["2/2", "2/2", "1/2", "1/2", "0/2"]
    page.get_by_text("Failures by diagnosis").click()
    expect(page.locator("#table-failures")).to_contain_text("sign_flipped")


def test_the_grid_leads_to_all_that_is_known_of_a_workflow(visit, report):
    page = visit(report)
    assert page.locator("#grid tbody tr").count() == 2 and page.locator("#grid thead th").count() == 4
    page.locator("#grid").get_by_label("bad/trial.md: recognition passed, design failed").click()
    detail = page.locator("#detail")
    expect(detail).to_contain_text("with its sign reversed")
    texts = dict(each.split("\n", 1) for each in detail.locator("details:has(pre)").all_inner_texts())
    assert (
        "My plan." in texts["Reply"] and "My plan." not in texts["Code that ran"] and "fmean" in texts["Code that ran"]
    )
    assert '{"estimate": -' in texts["Output"]
    assert detail.locator("tr", has_text="outcome").inner_text().split()[:4] == ["✕", "outcome", "x", "y"]
    estimates, errors = detail.locator("svg").all()
    assert (estimates.locator(".outside").count(), errors.locator(".inside").count()) == (3, 3)
    band = errors.locator(".band").bounding_box()
    assert all(
        band["y"] < each.bounding_box()["y"] < band["y"] + band["height"] for each in errors.locator("circle").all()
    )
    expect(visit(report, page.url[page.url.index("#") :]).locator("#detail-name")).to_have_text("bad/trial.md")
    page.keyboard.press("Escape")
    expect(detail).to_be_hidden()


def test_the_filters(visit, report):
    page = visit(report)
    for control, choice, left in (
        ("outcome", "ran but wrong", ["bad/trial.md"]),
        ("outcome", "could not judge", ["bad/no-such-task.md"]),
        ("cause", "no result reported", ["bad/trial.2.py"]),
        ("model", ODD_MODEL, [f"{ODD_MODEL}/trial.md"]),
    ):
        page.select_option(f"#{control}", choice)
        assert listed(page) == left and page.locator("#grid .marks").count() == 1
        page.get_by_text("Clear").click()
        expect(page.locator("#count")).to_have_text("5 of 5 workflows.")
    page.fill("#search", "FLIPPED bad")
    assert listed(page) == ["bad/trial.md"]
    page.select_option("#model", "good")
    assert listed(page) == []


def test_a_models_text_stays_text_even_without_the_pages_policy(visit, report):
    page = visit(report, bypass_csp=True)
    page.locator("#list .link", has_text="onmouseover").click()
    shown = ATTACK.replace("\u202e", r"\u202e")
    for title in ("Reply", "Output", "Errors and warnings"):
        expect(page.locator(f"#detail details:has(summary:text-is('{title}')) pre")).to_contain_text(shown)
    assert page.evaluate("[window.owned, document.querySelectorAll('img, [onmouseover]').length]") == [None, 0]


@pytest.mark.parametrize("width", [360, 1366])
def test_nothing_spills_over_the_edge(visit, report, width):
    page = visit(report, width=width)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("#list .link", has_text="onmouseover").click()
    expect(page.locator("#detail pre").first).to_be_visible()
    assert page.evaluate("byId('detail').scrollWidth <= byId('detail').clientWidth")


def test_a_large_run_is_drawn_a_page_at_a_time(visit, tmp_path):
    names = [f"m{model}/t{task:03}.{sample}" for model in range(4) for task in range(100) for sample in range(5)]
    verdicts = [verdict(name, [WRONG], diagnosis=[f"of_{name}"]) for name in names]
    invoke("report", write_run(tmp_path, verdicts, replies={"m3/t099.4.md": "The very last."}))
    page = visit(tmp_path / "report.html")
    assert page.locator("#workflows .marks").count() == 20 * 4 * 3 + 20
    page.locator("#grid").get_by_text("Next").click()
    expect(page.locator("#grid tbody tr").first).to_contain_text("t020")
    page.locator("#grid").get_by_text("+2").first.click()
    assert listed(page) == [f"m0/t020.{sample}.md" for sample in range(5)]
    page.get_by_text("Clear").click()
    page.fill("#search", "m3/t099.4")
    page.locator("#list .link", has_text="m3/t099.4").click()
    expect(page.locator("#detail")).to_contain_text("of_m3/t099.4")
    expect(page.locator("#detail pre").first).to_have_text("The very last.")


def test_a_tracks_answers_are_browsed_with_their_own_checks(visit, tmp_path):
    files = {
        "good/evidence-mixed-w01-1.md": '{"predictions": [-0.5, -0.25, 0, 0.25, 0.5]}',
        f"{ODD_MODEL}/evidence-mixed-w01-1.md": json.dumps({"predictions": [ATTACK] * 5}),
    }
    invoke("verify", write_files(tmp_path / "in", files), "--track", "evidence", "--out", tmp_path / "run")
    page = visit(tmp_path / "run/report.html")
    expect(page.locator("#table-evidence-direction")).to_contain_text("floor")
    page.select_option("#cause", "invalid: not_a_number")
    assert listed(page) == [f"{ODD_MODEL}/evidence-mixed-w01-1.md"]
    page.locator("#list .link").click()
    expect(page.locator("#detail")).to_contain_text("magnitude")
    expect(page.locator("#detail")).to_contain_text("which is not one finite number")
    assert page.evaluate("window.owned") is None


def test_recovery_is_plotted_against_budget(visit, tmp_path):
    items = [f"discovery-{condition}-one-experiment-0*" for condition in ("eighth", "basic")]
    invoke("ask", *items, "--track", "discovery", "--model", "baseline/reference", "--out", tmp_path / "in")
    invoke("verify", tmp_path / "in", "--track", "discovery", "--out", tmp_path / "run")
    page = visit(tmp_path / "run/report.html", java_script_enabled=False)
    scarce, enough = (each.bounding_box() for each in page.locator("#budget circle").all())
    assert scarce["x"] < enough["x"] and scarce["y"] > enough["y"]
    expect(page.locator("#budget")).to_contain_text("baseline/reference (basic tools)")
