import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from cli.process import tune_for_one_command
tune_for_one_command()
import numpy, scipy.special
assert scipy.special.ndtr(0) == 0.5
assert "numpy.f2py.crackfortran" not in sys.modules and "numpy.testing._private" not in sys.modules
numpy.testing.assert_equal(1, 1)
"""


def test_scipy_loads_without_numpys_tools_which_still_work_when_asked_for():
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=Path(__file__).parents[2], check=True)
