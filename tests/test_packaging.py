import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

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
