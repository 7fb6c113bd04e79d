"""Printing for people and for scripts. Text is never markup, and each line is flushed for pipes."""

import contextlib
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer

from dicecam import logs
from dicecam.text import one_line

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
VerboseFlag = Annotated[
    bool,
    typer.Option(
        "--verbose",
        callback=lambda wanted: wanted and logs.be_verbose(),
        help="Say what is happening, on standard error.",
    ),
]


def say(text: str) -> None:
    print(text, flush=True)


def report(record: Mapping[str, Any], text: str, as_json: bool) -> None:
    """One result: `record` as a line of JSON under --json, and otherwise `text`."""
    say(json.dumps(record) if as_json else text)


def warn(*warnings: str) -> None:
    for warning in warnings:
        complain(f"warning: {warning}")


def complain(message: str) -> None:
    """One line on standard error."""
    with contextlib.suppress(OSError):
        print(f"dicecam: {one_line(message)}", file=sys.stderr, flush=True)


def columns(rows: Iterable[Sequence[object]]) -> str:
    """Rows as aligned text: the first column to the left and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells)
    return "\n".join("  ".join(line).rstrip() for line in lines)
