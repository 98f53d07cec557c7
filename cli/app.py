"""Runs one batch command, and turns its outcome into an exit status."""

import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path

from cli.commands import COMMANDS, split_command
from cli.console import usable_streams
from cli.parser import HelpShown, wrong_call
from messages import LANGUAGES, Language, Problem, msg, system_language
from resources import VERSION

_UNUSABLE = 2
_INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    language = _language(arguments)
    with usable_streams():
        try:
            _dispatch(*split_command(arguments), language)
            sys.stdout.flush()
        except HelpShown:
            pass
        except Problem as problem:
            print(language.unabridged(problem.text), file=sys.stderr)
            return _UNUSABLE
        except KeyboardInterrupt:
            return _INTERRUPTED
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain at its last flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _language(arguments: Sequence[str]) -> Language:
    """Found before parsing, since the parser's own help and complaints need it."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    codes = [code for flag, code in pairwise(words) if flag == "--lang"]
    return LANGUAGES.get(codes[-1].casefold() if codes else "") or system_language()


def _dispatch(command: str, arguments: list[str], language: Language) -> None:
    if command == "--version":
        print(f"Merilo {VERSION}")
    elif command in ("-h", "--help"):
        _print_overview(language)
    elif command.startswith("-") or (command not in COMMANDS and Path(command).suffix):
        text = msg("Write a command first, and then the file. The commands: {names}.", names=tuple(COMMANDS))
        raise wrong_call(text)
    elif command not in COMMANDS:
        nearest = tuple(get_close_matches(command.casefold(), COMMANDS)) or tuple(COMMANDS)
        raise wrong_call(msg("There is no command “{name}”. Try: {names}.", name=command, names=nearest))
    elif command in ("read", "example"):
        from cli import table_commands

        (table_commands.read if command == "read" else table_commands.example)(arguments, language)
    elif command in ("show", "rerun", "apply"):
        from cli.saved_commands import from_saved

        from_saved(command, arguments, language)
    else:
        from cli.analyse_command import analyse

        analyse(command, arguments, language)


def _print_overview(language: Language) -> None:
    print(language(msg("“merilo” opens the window, and “merilo FILE” opens it on that file.")))
    print(language(msg("These commands need no window:")), end="\n\n")
    for command, about in COMMANDS.items():
        print(f"  {command:9}{language(about)}")
    print("\n" + language(msg("“merilo COMMAND --help” lists a command’s options.")))
