"""The options that commands which look at dice share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dicecam.cli.output import warn
from dicecam.cli.roll_options import RollOptions, option

if TYPE_CHECKING:
    from dicecam.capture.frames import SourceStatus
    from dicecam.rules import Declaration
    from dicecam.sets import DiceSet

SOURCE_HELP = "A camera's number or name, a video file or a stream address."
OptionalSource = Annotated[
    str | None, typer.Argument(metavar="SOURCE", help=f"{SOURCE_HELP} Left out: the console's choice.")
]
SetOption = Annotated[str | None, option("--set", "SET", "Your dice: go-first, or a calibrated set.")]
DirectShowFlag = Annotated[bool, typer.Option("--direct-show", help="Windows: use the older camera driver.")]


@dataclass(frozen=True)
class TableOptions:
    set_name: SetOption = None
    mirror: Annotated[bool, typer.Option("--mirror", help="The camera mirrors its picture.")] = False
    direct_show: DirectShowFlag = False
    text_file: Annotated[Path | None, option("--text-file", "FILE", "Keep the latest verdict here.")] = None
    discord: Annotated[
        str | None,
        typer.Option("--discord", metavar="URL", envvar="DICECAM_DISCORD", help="Post to this webhook."),
    ] = None

    def setting_changes(self) -> dict[str, Any]:
        """The settings that these options override for one run."""
        typed = {"set": self.set_name, "mirror": self.mirror, "direct_show": self.direct_show}
        return {name: value for name, value in {**typed, "discord_webhook": self.discord}.items() if value}


def warn_of_source(status: "SourceStatus") -> None:
    if status.problem:
        warn(status.problem)


def declaration_for(roll: RollOptions, dice_set: "DiceSet", **habits: Any) -> "Declaration":
    rules = "go-first" if dice_set.is_go_first else "total"
    declaration = roll.declaration(rules, numbering=dice_set.numberings, **habits)
    warn(*declaration.warnings)
    return declaration
