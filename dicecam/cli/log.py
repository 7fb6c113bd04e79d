"""`dicecam log`: lists and exports the rolls."""

import io
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from typing import Annotated

import typer

from dicecam.cli.output import JsonFlag, report, warn
from dicecam.errors import DicecamError

app = typer.Typer()


@app.command()
def log(
    last: Annotated[int | None, typer.Option("--last", metavar="N", min=1, help="Only the latest N.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a spreadsheet.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the logged rolls, oldest first."""
    from dicecam.announce.words import line
    from dicecam.store.export import csv_lines
    from dicecam.store.log import RollLog
    from dicecam.table.record import RollRecord
    from dicecam.table.recording import public_view

    if as_csv and as_json:
        raise DicecamError("give --csv or --json, not both")
    with closing(RollLog()) as rolls:
        # A short spreadsheet would tell how many of the last rolls are held.
        records: Iterable[RollRecord] = filter(public_view, rolls.records()) if as_csv else rolls.records()
        records = deque(records, last) if last else records
        if as_csv:
            if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
                # Without the mark, Excel takes UTF-8 for the system's own code page.
                sys.stdout.reconfigure(encoding="utf-8")
                sys.stdout.write("\ufeff")
            sys.stdout.writelines(csv_lines(records))
        else:
            record = None
            for record in records:
                report(record, f"{record['at'][:19].replace('T', ' ')}  {line(record)}", as_json)
            if record is None and not rolls.problems:
                warn(f"no rolls have been logged in {rolls.path}")
        warn(*rolls.problems)
