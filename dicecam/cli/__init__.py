"""The `dicecam` command. Its modules import heavy libraries only inside commands, to start quickly."""

import contextlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from dicecam import logs
from dicecam.cli.output import VerboseFlag, complain, say, warn
from dicecam.errors import DicecamError
from dicecam.text import name_key

__all__ = ["main"]

# Modules of this package, in the order of --help. Each has `app = typer.Typer()` with its commands.
COMMAND_MODULES = [
    "serve",
    "watch",
    "read",
    "cameras",
    "calibrate",
    "sets",
    "doctor",
    "log",
    "report",
    "dataset",
    "games",
    "resolve",
    "odds",
    "evaluate",
    "fairness",
    "foundry",
]

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status. A failure is one line on standard error."""
    _never_fail_to_encode()
    warnings.filterwarnings("ignore", module=r"PIL\.")
    # FastAPI hushes this itself, but not while two threads make their first requests at once.
    warnings.filterwarnings("ignore", "The 'alias' attribute", module=r"pydantic\.")
    logs.reset()
    typed = list(sys.argv[1:] if arguments is None else arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UnicodeWarning)
            warnings.showwarning = lambda message, *_: warn(str(message))
            status = _run(typed or ["--help"])
        sys.stdout.flush()
        return status
    except DicecamError as error:
        complain(str(error))
    except typer.TyperException as error:
        complain(f"{error.format_message()} (see --help)")
        return error.exit_code
    except (KeyboardInterrupt, EOFError, typer.Abort):
        complain("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        complain("the output was closed before everything was written")
        return _BROKEN_PIPE
    except OSError as error:
        _discard_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except Exception as error:
        if os.environ.get("DICECAM_DEBUG"):
            raise
        complain(f"unexpected {type(error).__name__}: {error} (set DICECAM_DEBUG=1 for details)")
    finally:
        logs.reset()
    return 1


def _run(arguments: list[str]) -> int:
    command = typer.main.get_command(_build_app())
    # Not `command.main`, which would swallow Ctrl-C and broken pipes without a word.
    try:
        with command.make_context("dicecam", arguments) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    return 0


def _build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": _normalise},
    )
    app.callback()(_root)
    for name in COMMAND_MODULES:
        app.add_typer(import_module(f"dicecam.cli.{name}").app)
    return app


def _normalise(token: str) -> str:
    """Lets commands and options be typed in any case, and with `color` for `colour`."""
    return "-".join(name_key(word) for word in token.replace("_", "-").split("-"))


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"dicecam {version('dicecam')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    verbose: VerboseFlag = False,
) -> None:
    """Read physical dice with a webcam and announce the result."""


def _never_fail_to_encode() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _discard_output() -> None:
    """Drops output that cannot be written, or Python would try again at exit and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
