"""The commands of the README and the tutorials run as they are written, and print what the page shows."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from parts import need

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
IN_A_CLONE = (".venv", "docs", "examples", "scripts", "study")


@pytest.fixture
def clone(tmp_path):
    """Each page starts afresh, and leaves the checkout alone."""
    if not (ROOT / ".venv/installed-dev").exists():
        pytest.skip("the pages' commands need the .venv that scripts/test makes")
    need()
    for name in IN_A_CLONE:
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


def play(page, folder, **variables):
    """A `text` block shows part of what the commands before it print, with dots for what it leaves out."""
    path = f"{ROOT / '.venv/bin'}{os.pathsep}{os.environ['PATH']}"
    environment, printed, count = os.environ | variables | {"COLUMNS": "200", "PATH": path}, "", 0
    for language, text in re.findall(r"^```(sh|text)\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S):
        if language == "sh":
            script = re.sub(r"(?m)^scripts/test\b.*", "", text)  # which is what runs this
            done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{script}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
            printed, count = " ".join(done.stdout.split()), count + 1
        else:
            parts = (" ".join(part.split()) for line in text.splitlines() for part in line.split("..."))
            assert [part for part in parts if part not in printed] == []
    assert count


def test_the_readme(clone, server):
    server.respond = lambda prompt: (ROOT / "examples/workflows/careful/college-proximity.md").read_text()
    play("README.md", clone, OPENAI_BASE_URL=server.url, OPENAI_API_KEY="unused")
    assert server.prompts


def test_the_tutorial(clone):
    play("docs/tutorial.md", clone)


def test_both_arms_of_the_tutorials_pair(clone):
    """The steps that build the pair are replayed in test_twin_commands.py, and end in this very folder."""
    shutil.copytree(ROOT / "examples/pairs/altonji-2005", clone / "altonji-2005")
    play("docs/adding-a-pair.md", clone)


def test_the_page_on_tracks(clone):
    play("docs/tracks.md", clone)
