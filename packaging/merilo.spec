# PyInstaller's description of the bundle: two programs that share one folder. build.py runs it.
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.win32 import versioninfo

import contents
from notices import third_party_notices
from resources import VERSION

work = Path(CONF["distpath"])


def version_details(name, description):
    numbers = (*map(int, VERSION.split(".")), 0)
    details = {
        "ProductName": "Merilo",
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "FileDescription": description,
        "OriginalFilename": f"{name}.exe",
    }
    table = versioninfo.StringTable("040904B0", [versioninfo.StringStruct(*pair) for pair in details.items()])
    english_unicode = versioninfo.VarStruct("Translation", [0x409, 0x4B0])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [versioninfo.StringFileInfo([table]), versioninfo.VarFileInfo([english_unicode])],
    )


def program(name, description, *, console):
    return EXE(
        modules,
        found.scripts,
        # Redirected output would otherwise take the ANSI code page, which may lack Cyrillic.
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(work / "merilo.ico"),
        version=version_details(name, description),
        contents_directory=contents.OWN_FOLDER,
    )


found = Analysis(
    [str(contents.PROJECT / "main.py")],
    hiddenimports=list(contents.own_modules()),
    datas=contents.own_data(),
    excludes=list(contents.UNUSED_MODULES),
)
binaries = [entry for entry in found.binaries if contents.is_wanted(entry[0])]
data = [entry for entry in found.datas if contents.is_wanted(entry[0])]

imports = {name: [library for library, _ in get_imports(source)] for name, source, _ in binaries}
if missing := contents.missing_libraries(imports):
    raise SystemExit("\n".join(["These libraries are neither in the bundle nor part of Windows:", *missing]))

modules = PYZ(found.pure)
bundle = COLLECT(
    program(contents.WINDOW_PROGRAM, "Merilo", console=False),
    program(contents.CONSOLE_PROGRAM, "Merilo batch commands", console=True),
    binaries,
    data,
    name="Merilo",
)
notices = third_party_notices(source for _, source, _ in (*found.scripts, *found.pure, *binaries, *data))
Path(bundle.name, "Third-party notices.txt").write_text(notices, encoding="utf-8")
