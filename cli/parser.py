"""An argument parser that speaks the user's language and reports a wrong call as a `Problem`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from messages import Language, Message, Problem, msg


class HelpShown(Exception):
    """The call asked for help, and it has been printed."""


def wrong_call(text: Message) -> Problem:
    return Problem("wrong_call", text)


def _matching_files(operand: str) -> list[str]:
    """Windows' shells leave * and ? to the program. Excel's lock files, "~$name", are no tables."""
    path = Path(operand)
    found = (
        path.parent.glob(path.name.replace("[", "[[]").replace("**", "*")) if {*"*?"} & {*path.name} else ()
    )
    return sorted(str(each) for each in found if not each.name.startswith("~$")) or [operand]


class Parser(argparse.ArgumentParser):
    """`help` may be a `Message`. Every value stays text: the caller converts it and words any complaint."""

    def __init__(self, command: str, operands: str, about: Message, language: Language) -> None:
        usage = language(msg("Usage: {call} [options]", call=f"merilo {command} {operands}"))
        super().__init__(
            prog=f"merilo {command}",
            usage=argparse.SUPPRESS,
            description=f"{usage}\n\n{language(about)}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            add_help=False,
            allow_abbrev=False,
            exit_on_error=False,
        )
        self.language = language
        self.flags: set[str] = set()
        self._operands = operands.split()
        self._section = self.add_argument_group()
        super().add_argument("operands", nargs="*", help=argparse.SUPPRESS)

    def begin(self, title: Message) -> None:
        """The options added from here on stand under this heading in the help."""
        self._section = self.add_argument_group(self.language(title))

    def add_argument(self, *flags: str, **details: Any) -> argparse.Action:
        if isinstance(details.get("help"), Message):
            details["help"] = self.language(details["help"]).replace("%", "%%")
        self.flags.update(flags)
        return self._section.add_argument(*flags, **details)

    def parse_loosely(self, arguments: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
        """The options known so far, and the arguments left over."""
        try:
            return self.parse_known_args(arguments)
        except argparse.ArgumentError as error:
            if error.message.startswith("expected"):
                raise wrong_call(msg("{flag} needs a value.", flag=error.argument_name or "")) from None
            self.error(str(error))

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        if "-h" in arguments or "--help" in arguments:
            # argparse's own printing would hide a failure to write.
            print(self.format_help(), end="")
            raise HelpShown
        parsed, rest = self.parse_loosely(arguments)
        parsed.operands += [argument for argument in rest if not argument.startswith("-")]
        parsed.operands = [name for operand in parsed.operands for name in _matching_files(operand)]
        unknown = [argument for argument in rest if argument.startswith("-")]
        surplus = [] if "..." in "".join(self._operands) else parsed.operands[len(self._operands) :]
        if unknown := unknown or surplus:
            text = msg(
                "“{argument}” is not understood. Put names with spaces in quotes. See “{command} --help”.",
                argument=unknown[0],
                command=self.prog,
            )
            raise wrong_call(text)
        missing = [name for name in self._operands[len(parsed.operands) :] if not name.startswith("[")]
        if missing:
            text = msg(
                "{operand} is missing. Write it straight after “{command}”.",
                operand=missing[0].removesuffix("..."),
                command=" ".join([self.prog, *parsed.operands]),
            )
            raise wrong_call(text)
        return parsed

    def error(self, message: str) -> NoReturn:
        raise wrong_call(msg("The command is not understood: {reason}", reason=message))
