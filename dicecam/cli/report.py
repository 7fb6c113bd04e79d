"""`dicecam report`: saves a misread roll as a file, which `dicecam watch` replays."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicecam.cli import output
from dicecam.cli.output import JsonFlag
from dicecam.cli.roll_options import option
from dicecam.errors import DicecamError
from dicecam.paths import home, user_path
from dicecam.text import quoted

if TYPE_CHECKING:
    from dicecam.misreads.report import ReportedDie
    from dicecam.table.record import RollRecord

app = typer.Typer()

_ROLLS_SEARCHED = 1000


@app.command()
def report(
    roll: Annotated[
        str | None, typer.Argument(metavar="ROLL", help="Its number or id. Left out: the latest thrown.")
    ] = None,
    showed: Annotated[
        str | None, option("--showed", "DICE", "What the dice showed: d20=17,d4=2, or just 17,2.")
    ] = None,
    out: Annotated[Path | None, option("--out", "FILE", "Where to save it.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Save a misread roll's last seconds of video as a file. Nothing is uploaded."""
    from dicecam.files import write_atomically
    from dicecam.misreads.clips import file_name, report_of

    record = _find(roll)
    saved = report_of(record, home(), None if showed is None else _typed_truth(showed, record))
    path = user_path(out or ".")
    path = path / file_name(record) if path.is_dir() else path
    if path.suffix.lower() != ".zip":
        path = path.with_name(f"{path.name}.zip")
    write_atomically(path, saved.pack(), private=False)
    if saved.details.truth is None:
        output.warn("the report does not say what the dice showed: give --showed, or correct the roll first")
    output.report(
        {"file": str(path), "id": record["id"], "frames": len(saved.jpegs)},
        f'Saved roll {record["roll"]} as {path}. To replay it: dicecam watch "{path}"',
        as_json,
    )


def replay_report(source: str, set_name: str | None, as_json: bool) -> None:
    """For `dicecam watch`. A replay is no roll, so it reaches neither the log nor any output."""
    from dicecam.announce.words import paragraph
    from dicecam.misreads.replay import comparison, replay, set_for
    from dicecam.misreads.report import MisreadReport
    from dicecam.rules import declare
    from dicecam.session.table import Table
    from dicecam.sets import load_set

    saved = MisreadReport.load(user_path(source))
    details, record = saved.details, None
    dice_set = load_set(set_name) if set_name else set_for(details)
    if details.set and not set_name and dice_set.name != details.set:
        output.warn(f"the report was read with the set {quoted(details.set)}, which is not here: give --set")
    table = Table(declare(details.declaration))
    with closing(table.log):
        for throw in replay(saved, dice_set):
            for record in table.take(throw):
                output.report(record, paragraph(record), as_json)
    (output.complain if as_json else output.say)(comparison(details, record))


def _find(typed: str | None) -> "RollRecord":
    from dicecam.store.log import RollLog

    with closing(RollLog()) as log:
        rolls = log.recent(_ROLLS_SEARCHED)
    wanted = typed and typed.strip().removeprefix("#").lower()
    for roll in rolls:
        if wanted in (roll["id"], str(roll["roll"])) if wanted else roll["pictures"]:
            return roll
    raise DicecamError(
        f"there is no recent roll {quoted(typed)}" if wanted else "no roll has been thrown yet"
    )


def _typed_truth(text: str, roll: "RollRecord") -> list["ReportedDie"]:
    """Bare values take the shapes of the roll's dice, in their order, or the one shape that all have."""
    from dicecam.dice import NUMBERING_OF
    from dicecam.misreads.report import ReportedDie
    from dicecam.rules import parse_dice

    items = text.replace(",", " ").replace(";", " ").split()
    shapes = [die["shape"] for die in roll["dice"]]
    if len(set(shapes)) == 1:
        shapes = shapes[:1] * len(items)
    if not items or (len(items) != len(shapes) and not all("=" in item for item in items)):
        raise DicecamError("give --showed every die with its shape, such as d20=17,d4=2")
    truth = []
    for index, item in enumerate(items):
        shape, _, value = (item if "=" in item else f"{shapes[index]}={item}").partition("=")
        if shape.lower() == "d12" and value in map(str, NUMBERING_OF):
            truth.append(ReportedDie(shape="d12", value=int(value)))
        else:
            truth += [ReportedDie(shape=die.shape, value=die.value) for die in parse_dice(f"{shape}={value}")]
    return truth
