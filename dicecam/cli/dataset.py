"""`dicecam dataset`: the table's own rolls as labelled pictures."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dicecam.cli.output import JsonFlag, report, warn
from dicecam.errors import DicecamError

app = typer.Typer()


@app.command()
def dataset(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    every_roll: Annotated[
        bool, typer.Option("--all", help="Also the rolls that nobody checked, labelled as they were read.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Export confirmed and corrected rolls as labelled pictures."""
    from dicecam.files import write_atomically
    from dicecam.sets.data_set import export_data_set
    from dicecam.store.log import RollLog

    folder = folder.expanduser()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DicecamError(f"{folder} is in use: name a new or empty folder")

    def write(name: str, data: bytes) -> None:
        write_atomically(folder / name, data, private=False)

    with closing(RollLog()) as log:
        exported = export_data_set(log.records(), log.picture, write, every_roll)
        warn(*exported.warnings, *log.problems)
    counts = f"rolls: {exported.rolls}, pictures: {exported.pictures}, labelled dice: {exported.dice}"
    advice = f'Measure dicecam on them with: dicecam eval "{folder}"'
    report({"folder": str(folder), **asdict(exported)}, f"Saved in {folder}, {counts}.\n{advice}", as_json)
