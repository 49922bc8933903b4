import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
ROOMS = ("references", "sandbox", "scenarios", "verify", "examples")


def test_the_wheel_holds_every_module_and_task_under_one_name(tmp_path):
    for name in (*ROOMS, "src"):
        shutil.copytree(
            ROOT / name, tmp_path / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-P", "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").iterdir()
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = [path.relative_to(tmp_path) for room in ROOMS for path in (tmp_path / room).rglob("*") if path.is_file()]
    assert packed == {f"causalverify/{name}" for name in (*files, "__init__.py", "__main__.py", "py.typed")}


def test_every_pin_installs_on_the_oldest_python():
    """Debian 12 has 3.11.2, and a library may ask for a later patch release."""
    lines = (line for line in (ROOT / "constraints.txt").read_text().splitlines() if line and not line.startswith("#"))
    oldest = {"python_version": "3.11", "python_full_version": "3.11.0"}
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate(oldest)]
    installed = {(canonicalize_name(each.name), f"=={each.version}"): each for each in distributions()}
    found = filter(None, (installed.get((canonicalize_name(pin.name), str(pin.specifier))) for pin in pins))
    needs = {each.name: SpecifierSet(each.metadata.get("Requires-Python", "")) for each in found}
    assert needs and [name for name, versions in needs.items() if "3.11.0" not in versions] == []
