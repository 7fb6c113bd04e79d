"""`dicecam fairness`: test one die's rolls for bias."""

from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicecam.cli.output import JsonFlag, columns, report, warn
from dicecam.cli.roll_options import Text, option
from dicecam.errors import DicecamError
from dicecam.text import quoted

if TYPE_CHECKING:
    from dicecam.fairness import Report, RollList

app = typer.Typer()

_BAR_WIDTH = 40


@app.command()
def fairness(
    *,
    file: Annotated[
        Path | None, typer.Argument(help="A list of rolls. Leave it out to use the roll log.")
    ] = None,
    die: Annotated[str, option("--die", "DIE", "d4 to d100, d%, a Go First numbering A to D, or 1,1,2,3.")],
    column: Annotated[
        Text, option("--column", "NAME", "In a file: the column's heading or number, or all.")
    ] = None,
    colour: Annotated[Text, option("--colour", "COLOUR", "In the log: the die's colour.")] = None,
    since: Annotated[
        Text, option("--since", "DATE", "In the log: start at 2025-03-01 or 2025-03-01T19:30.")
    ] = None,
    rolls: Annotated[
        int | None, option("--rolls", "N", "Give the verdict on the first N rolls only.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Test one die's rolls for bias."""
    from dicecam.fairness import assess, faces_of, read_roll_list

    faces = faces_of(die)
    if file and (colour or since):
        raise DicecamError("--colour and --since are for the roll log: leave them out, or leave out the file")
    if column and not file:
        raise DicecamError("--column is for a file of rolls: name one")
    found = read_roll_list(file, faces, column) if file else _from_log(faces, colour, since)
    result = assess(found.values, faces, unread=found.unread, planned=rolls)
    warn(*found.warnings)
    if not file and not rolls:
        warn(
            "testing a growing log again and again flags unbiased dice: fix the count beforehand with --rolls"
        )
    report(result.to_json(), f"{_histogram(result)}\n\n{result.verdict}", as_json)


def _from_log(faces: tuple[int, ...], colour: str | None, since: str | None) -> "RollList":
    from dicecam.fairness import rolls_in_log
    from dicecam.store.log import RollLog

    try:
        start = datetime.fromisoformat(since.strip()) if since else None
    except ValueError:
        raise DicecamError(f"write --since as 2025-03-01 or 2025-03-01T19:30, not {quoted(since)}") from None
    with closing(RollLog()) as log:
        return rolls_in_log(log.records(), faces, colour, start)


def _histogram(result: "Report") -> str:
    rows = [
        (bar.face, bar.count, f"{bar.expected_share * result.rolls:.1f}", f"{bar.low:.1%} to {bar.high:.1%}")
        for bar in result.faces
    ]
    tallest = max(1, *(bar.count for bar in result.faces))
    bars = ["", *("#" * round(_BAR_WIDTH * bar.count / tallest) for bar in result.faces)]
    table = columns([("face", "count", "expected", "true share"), *rows]).splitlines()
    lines = [f"{line}  {bar}".rstrip() for line, bar in zip(table, bars, strict=True)]
    if result.chi_square is not None:
        lines.append(f"chi-square {result.chi_square:.2f} with {len(rows) - 1} degrees of freedom")
    return "\n".join(lines)
