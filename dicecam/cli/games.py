"""`dicecam games`: the bundled games, and characters from elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from dicecam.cli.output import JsonFlag, report, say, warn
from dicecam.cli.roll_options import option
from dicecam.errors import DicecamError

app = typer.Typer()
_games = typer.Typer()
app.add_typer(_games, name="games")


@_games.callback(invoke_without_command=True)
def games(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the bundled games, which --game takes by name."""
    if context.invoked_subcommand:
        if as_json:
            raise DicecamError(f"{context.invoked_subcommand} gives a game file, which is not JSON")
        return
    from dicecam.rules import bundled_games

    for name, game in bundled_games().items():
        about = game.to_json()
        checks = [
            f"{check}: {', '.join(inputs)}" if inputs else check for check, inputs in about["checks"].items()
        ]
        record = {"name": name, **{field: about[field] for field in ("title", "about", "checks", "groups")}}
        report(record, "\n    ".join((f"{name}: {game.title}. {about['about']}", *checks)), as_json)
    if not as_json:
        say("\nThe names belong to their publishers, who have no part in dicecam.")


@_games.command()
def show(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Print a bundled game's file, to read or to start your own from."""
    from dicecam.rules.checks.rulebook import bundled_text

    say(bundled_text(name).rstrip())


@_games.command("import")
def import_actors(
    actors: Annotated[list[Path], typer.Argument(metavar="ACTOR...", help="Exported from Foundry as JSON.")],
    into: Annotated[Path | None, option("--into", "FILE", "Add them to this game file, or make it.")] = None,
) -> None:
    """Turn Foundry dnd5e actors into the characters of a game file."""
    from dicecam.files import write_atomically
    from dicecam.paths import user_path
    from dicecam.rules.game_file import text_to_edit, with_actor
    from dicecam.rules.limits import MAX_ACTOR_BYTES
    from dicecam.text import read_text

    text = text_to_edit(into) if into and user_path(into).exists() else ""
    for actor in actors:
        text, notes = with_actor(text, read_text(actor, MAX_ACTOR_BYTES), str(actor))
        warn(*notes)
    if into:
        write_atomically(user_path(into), text.encode())
    say(f"Saved in {into}. Play with: dicecam serve --game {into}" if into else text.rstrip())
