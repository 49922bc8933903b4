"""Started by file path. Loads this folder under a private name, so that causalverify itself is never imported."""

import importlib
import importlib.machinery
import importlib.util
import sys

NAME = "_sandbox_worker"

if __name__ == "__main__":
    spec = importlib.machinery.ModuleSpec(NAME, None, is_package=True)
    spec.submodule_search_locations = [sys.path.pop(0)]
    sys.modules[NAME] = importlib.util.module_from_spec(spec)
    start = importlib.import_module(f"{NAME}.start")
    for loaded in [name for name in sys.modules if name.startswith(NAME)]:
        del sys.modules[loaded]
    start.start(int(sys.argv[1]))
