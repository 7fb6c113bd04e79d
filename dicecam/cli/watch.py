"""`dicecam watch`: announces rolls in the terminal."""

from contextlib import ExitStack, closing
from typing import Annotated

import typer

from dicecam.cli.option_groups import with_option_groups
from dicecam.cli.output import JsonFlag, report, warn
from dicecam.cli.roll_options import RollOptions
from dicecam.cli.table_options import SOURCE_HELP, TableOptions, declaration_for, warn_of_source

app = typer.Typer()


@app.command()
@with_option_groups
def watch(
    *,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)],
    options: TableOptions,
    roll: RollOptions,
    as_json: JsonFlag = False,
) -> None:
    """Watch dice being thrown, and announce each roll."""
    from dicecam.announce.discord import Discord
    from dicecam.announce.outbox import Outbox
    from dicecam.announce.text_file import TextFile
    from dicecam.announce.words import paragraph
    from dicecam.capture.sources import open_source
    from dicecam.sets import load_set
    from dicecam.store.log import RollLog
    from dicecam.store.settings import load_settings
    from dicecam.table.table import RollListener, Table
    from dicecam.tracking.tracker import Tracker

    settings = load_settings().changed(options.setting_changes())
    dice_set = load_set(options.set_name)
    table = Table(declaration_for(roll, dice_set, **settings.habits), RollLog())
    table.roll_listeners.append(lambda record: report(record, paragraph(record), as_json))
    tracker = Tracker(dice_set.reader(settings.tilt_degrees), settings.view)
    outputs: list[RollListener] = [TextFile(options.text_file)] if options.text_file else []
    outputs += [Discord(options.discord)] if options.discord else []

    with ExitStack() as stack:
        stack.enter_context(closing(table.log))
        table.roll_listeners += [stack.enter_context(closing(Outbox(send, _warn_of))) for send in outputs]
        frames = stack.enter_context(closing(open_source(source, settings.camera, warn_of_source))).frames()
        log_problem = None
        for frame in frames:
            if throw := tracker.feed(frame):
                table.take(throw)
                _warn_of(throw.problem)
            if table.log.problem != log_problem:
                _warn_of(log_problem := table.log.problem)


def _warn_of(problem: str | None) -> None:
    if problem:
        warn(problem)
