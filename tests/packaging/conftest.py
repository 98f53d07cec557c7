import sys
from pathlib import Path

# These are folders of scripts and not packages, since PyPI has a `packaging` of its own.
FOLDER = Path(__file__).parents[2] / "packaging"
sys.path += [str(FOLDER), str(FOLDER / "wine")]
