"""Spares a process that runs one command the work that only a long-lived one needs."""

import atexit
import gc
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# scipy copies every name of numpy, which imports these. That is half the time that scipy takes to load.
_NUMPY_TOOLS = ("f2py", "testing")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def tune_for_one_command() -> None:
    """Does nothing for a caller that has already loaded numpy, such as a script or the tests."""
    if "numpy" in sys.modules:
        return
    # Most objects are made by imports and stay, so searching them for garbage finds none.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    import numpy

    for name in _NUMPY_TOOLS:
        if (spec := find_spec(f"numpy.{name}")) and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
