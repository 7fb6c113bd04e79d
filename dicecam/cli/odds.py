"""`dicecam odds`: exact chances for one roll, or a table of them for setting a difficulty."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dicecam.cli.option_groups import with_option_groups
from dicecam.cli.output import JsonFlag, columns, report, warn
from dicecam.cli.roll_options import PoolOptions, RollArgument, roll_fields
from dicecam.errors import DicecamError

if TYPE_CHECKING:
    from dicecam.rules import Declaration

app = typer.Typer()


@app.command()
@with_option_groups
def odds(*, roll: RollArgument = None, options: PoolOptions, as_json: JsonFlag = False) -> None:
    """Give the dice to roll and their exact odds."""
    declaration = options.declaration(**roll_fields(" ".join(roll or [])))
    report({"odds": {name: str(chance) for name, chance in declaration.odds().items()}}, "", as_json)
