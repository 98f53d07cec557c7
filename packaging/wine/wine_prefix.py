"""A fresh Wine prefix on a virtual screen. Runs in the Debian 13 folder that environment.sh prepares."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

CACHE = Path("/cache")
PYTHON = CACHE / "python/files"
WORK = CACHE / "work"
DIST = Path("/dist")
# Generous, since a busy machine is no fault. It only has to end a hang.
PATIENCE_SECONDS = 600

_WINE = "/usr/lib/wine/wine64"
_WINESERVER = "/usr/lib/wine/wineserver"
_STARTED = time.monotonic()


def step(text: str) -> None:
    print(f"  [{time.monotonic() - _STARTED:4.0f} s] {text}", flush=True)


def tool(*command: str | Path, seconds: int = PATIENCE_SECONDS) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=seconds)
    if done.returncode != 0:
        raise SystemExit(f"{done.stdout}{command[0]} exited with {done.returncode}.")
    return done.stdout


def wait_until(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited in vain until {what}.")
        time.sleep(0.25)


@contextmanager
def screen(size: str = "1366x768") -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        try:
            yield
        finally:
            server.terminate()


@dataclass
class Prefix:
    folder: Path
    user: str
    locale: str = "en_US.UTF-8"

    @property
    def home(self) -> Path:
        return self.folder / "drive_c/users" / self.user

    def windows_path(self, path: Path) -> str:
        if path.is_relative_to(self.folder / "drive_c"):
            return str(PureWindowsPath("C:/", path.relative_to(self.folder / "drive_c")))
        return str(PureWindowsPath("Z:/", path))

    @property
    def environment(self) -> dict[str, str]:
        return {
            **os.environ,
            "WINEPREFIX": str(self.folder),
            "USER": self.user,
            "LC_ALL": self.locale,
            "WINEDEBUG": "-all,err+module",
            # With its debugger on, Wine hangs on a crash.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase,mscms=n,b",
        }

    def command(self, *arguments: str | Path) -> list[str]:
        return [_WINE, *(self.windows_path(word) if isinstance(word, Path) else word for word in arguments)]

    @contextmanager
    def window(self, program: Path, *arguments: str | Path) -> Iterator[None]:
        """Keeps a program running, from the moment that it shows a window."""
        process = subprocess.Popen(self.command(program, *arguments), env=self.environment)
        search = ["xdotool", "search", "--onlyvisible", "--name", "Merilo"]

        def shown() -> bool:
            if process.poll() is not None:
                raise SystemExit(f"{program.name} exited with {process.returncode} and showed no window.")
            return bool(subprocess.run(search, capture_output=True, timeout=60).stdout)

        try:
            wait_until(f"{program.name} shows a window", shown)
            yield
        finally:
            process.kill()
            process.wait()

    def run(self, *arguments: str | Path, status: int = 0, seconds: int = PATIENCE_SECONDS) -> str:
        """The program's output. Any other exit status than `status` ends the script."""
        # Files and not pipes: Wine's services inherit a pipe and keep it open.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            command = self.command(*arguments)
            done = subprocess.run(
                command, env=self.environment, stdout=output, stderr=errors, timeout=seconds
            )
            output.seek(0)
            errors.seek(0)
            text, complaints = (stream.read().decode(errors="replace") for stream in (output, errors))
        if done.returncode != status:
            raise SystemExit(
                f"{text}{complaints}\n{command[1:]} exited with {done.returncode}, not {status}."
            )
        return text

    def set_value(self, key: str, name: str, value: str | int) -> None:
        kind = "REG_SZ" if isinstance(value, str) else "REG_DWORD"
        self.run("reg", "add", key, "/v", name, "/t", kind, "/d", str(value), "/f")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Like a logon. The screen, the locale and the DPI are read at its start."""
        subprocess.run([_WINESERVER, "--persistent"], env=self.environment, check=True, timeout=60)
        try:
            yield
        finally:
            for flag in ("--kill", "--wait"):
                subprocess.run([_WINESERVER, flag], env=self.environment, timeout=60)


def fresh_prefix(folder: Path, user: str) -> Prefix:
    folder.mkdir(parents=True)
    prefix = Prefix(folder, user)
    with screen(), prefix.running():
        prefix.run("wineboot", "--init")
        # Without these the window is drawn in a monospace font.
        for font in ("MS Shell Dlg", "MS Shell Dlg 2", "Segoe UI", "Tahoma"):
            prefix.set_value(r"HKCU\Software\Wine\Fonts\Replacements", font, "Liberation Sans")
    _add_stand_ins(folder / "drive_c/windows/system32")
    return prefix


def _add_stand_ins(system: Path) -> None:
    """Three libraries of Windows that Wine lacks in part or whole. They never reach the bundle."""
    icu = CACHE / "icu/files/Library/bin"
    for library in (PYTHON / "ucrtbase.dll", icu / "icuuc78.dll", icu / "icudt78.dll"):
        (system / library.name).unlink(missing_ok=True)
        shutil.copy(library, system)
    qt = PYTHON / "Lib/site-packages/PySide6"
    imports = tool("x86_64-w64-mingw32-objdump", "-p", qt / "Qt6Core.dll")
    # Windows' ICU has no version in its function names.
    converters = sorted(set(re.findall(r"\b(?:ucnv|UCNV)_\w+", imports)))
    _link(system / "icuuc.dll", [f"{name} = icuuc78.{name}_78" for name in converters])
    # Qt does without a colour profile when these fail.
    profiles = ("OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile")
    _link(system / "mscms.dll", [f"{name} = return_zero" for name in profiles])


def _link(library: Path, exports: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, code, names = (Path(scratch, name) for name in ("zero.s", "zero.o", "exports.def"))
        source.write_text(".globl return_zero\nreturn_zero: xor %eax, %eax\nret\n")
        names.write_text("\n".join([f"LIBRARY {library.name}", "EXPORTS", *exports, ""]))
        library.unlink(missing_ok=True)
        tool("x86_64-w64-mingw32-as", source, "-o", code)
        tool("x86_64-w64-mingw32-ld", "--shared", "--entry=0", code, names, "-o", library)
