import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from contents import PROJECT

LINES = (PROJECT / "packaging/requirements.txt").read_text(encoding="utf-8").splitlines()
PINS = {pin.name: pin for pin in map(Requirement, LINES)}
SETTINGS = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))


def test_every_pin_is_one_exact_version():
    assert "pyinstaller" in PINS
    for pin in PINS.values():
        assert [specifier.operator for specifier in pin.specifier] == ["=="]
        assert "*" not in str(pin)


@pytest.mark.parametrize("dependency", SETTINGS["project"]["dependencies"])
def test_each_dependency_is_pinned_within_its_bounds(dependency):
    bounds = Requirement(dependency)
    (pinned,) = PINS[canonicalize_name(bounds.name)].specifier
    assert pinned.version in bounds.specifier
