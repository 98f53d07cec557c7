import struct
from importlib.metadata import version

import numpy as np
import PySide6.QtCore
from PySide6.QtGui import QImage

from artwork import write_icon
from build import loose_file_macros
from notices import third_party_notices


def test_the_uninstaller_names_each_loose_file_before_its_folder(tmp_path):
    for name in ("Merilo.exe", "Examples/Русский/Аудит рейтинга.xlsx", "merilo-files/python312.dll"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    lines = loose_file_macros(tmp_path).splitlines()
    example = r'"$INSTDIR\Examples\Русский\Аудит рейтинга.xlsx"'
    removals = [f"Delete {example}", r'RMDir "$INSTDIR\Examples\Русский"', r'RMDir "$INSTDIR\Examples"']
    assert [line for line in lines if line in removals] == removals
    assert r'Delete "$INSTDIR\Merilo.exe"' in lines
    assert f"SetFileAttributes {example} READONLY" in lines
    assert not [line for line in lines if "/r" in line or "python312" in line]


def test_notices_cover_what_was_bundled_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "LICENSE.txt").write_text("The terms of Python")
    monkeypatch.setattr("sys.base_prefix", str(tmp_path))
    notices = third_party_notices([np.__file__, PySide6.QtCore.__file__])
    assert f"\nnumpy {version('numpy')}\n" in notices
    assert "The terms of Python" in notices
    assert "NumPy Developers" in notices
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices
    assert f"\npytest {version('pytest')}\n" not in notices


def test_the_icon_holds_a_drawn_picture_of_each_size_that_it_lists(tmp_path):
    write_icon(tmp_path / "merilo.ico")
    icon = (tmp_path / "merilo.ico").read_bytes()
    sizes = []
    for entry in range(struct.unpack_from("<H", icon, 4)[0]):
        width, length, offset = struct.unpack_from("<B7x2I", icon, 6 + 16 * entry)
        picture = QImage.fromData(icon[offset : offset + length])
        assert picture.width() == (width or 256)
        assert picture.pixelColor(picture.rect().center()).alpha() == 255
        sizes.append(picture.width())
    assert {16, 32, 48, 256} <= set(sizes)
