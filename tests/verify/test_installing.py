"""What an installed copy needs: its examples, and the command that adds an extra. `.ci/installs` tries real ones."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import write_files

from causalverify import InputError
from causalverify.verify.cli.example_commands import examples
from causalverify.verify.extras import require

METADATA = """Name: causalverify
Version: 1
Requires-Dist: numpy>=2
Requires-Dist: distributed>=2025.1; extra == "dask"
Requires-Dist: openai; extra == "ask"
"""
LIBRARIES = ["distributed>=2025.1"]
GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.fixture
def command_for(tmp_path, monkeypatch):
    """For a copy whose installer left these records."""

    def command_for(origin, installer="pip"):
        records = {"METADATA": METADATA, "INSTALLER": installer, "direct_url.json": json.dumps(origin)}
        write_files(tmp_path / "site/causalverify-1.dist-info", records)
        import urllib.request  # noqa: F401  (while it can be found)

        with monkeypatch.context() as patch, pytest.raises(InputError, match="a cluster needs Dask; run") as refused:
            patch.setitem(sys.modules, "distributed", None)
            patch.setattr(sys, "path", [str(tmp_path / "site"), str(Path(json.__file__).parents[1])])
            require("dask", "a cluster")
        return shlex.split(re.search("`(.*?)`", str(refused.value))[1])

    return command_for


def test_a_place_on_this_machine_is_named_and_quoted(command_for, tmp_path):
    clone = write_files(tmp_path / "it's $HOME; x", {"a.whl": ""})
    url, pip = clone.as_uri(), [sys.executable, "-m", "pip", "install"]
    assert command_for({"url": url, "dir_info": {}}) == [*pip, f"{clone}[dask]"]
    assert command_for({"url": url, "dir_info": {"editable": True}}) == [*pip, "-e", f"{clone}[dask]"]
    assert command_for({"url": f"{url}/a.whl", "archive_info": {}}) == [*pip, f"causalverify[dask] @ {url}/a.whl"]
    assert command_for({"url": url, **GIT})[-1] == f"causalverify[dask] @ git+file://localhost{url[7:]}@abc"
    assert command_for({"url": url, "dir_info": {}}, "uv")[:5] == ["uv", "pip", "install", "--python", sys.executable]


@pytest.mark.parametrize(
    ("origin", "wanted"),
    [
        ({"url": "ssh://git@example.org/c.git", **GIT}, ["causalverify[dask] @ git+ssh://git@example.org/c.git@abc"]),
        ({"url": "https://me:secret@example.org/c.git", **GIT}, LIBRARIES),
        ({"url": "https://example.org/c.whl?token=secret", "archive_info": {}}, LIBRARIES),
        ({"url": "file:///nonexistent/c.whl", "archive_info": {}}, LIBRARIES),
        (None, LIBRARIES),
    ],
)
def test_without_a_place_that_can_be_shown_the_libraries_are_named(command_for, origin, wanted):
    assert command_for(origin)[4:] == wanted


def test_the_examples_are_copied_and_nothing_is_overwritten(tmp_path):
    shipped, copy = Path(__file__).parents[2] / "examples", tmp_path / "my examples"
    done = CliRunner().invoke(examples, [str(copy)])
    assert f"causalverify verify '{copy / 'workflows'}'" in done.output
    for name in ("reward.py", "workflows/careful/benefit-cap.design.json", "pairs/altonji-2005/seal.json"):
        assert (copy / name).read_bytes() == (shipped / name).read_bytes()
    for taken, said in ((copy, "is not empty"), (copy / "reward.py", "cannot be written")):
        with pytest.raises(InputError, match=said):
            CliRunner().invoke(examples, [str(taken)], catch_exceptions=False)
