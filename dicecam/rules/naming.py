"""Guessing what dice that have already landed were thrown for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from dicecam.dice import Box, Reading
from dicecam.errors import DicecamError
from dicecam.rules.candidate import Scene
from dicecam.rules.declaration import HABITS, Declaration, NamedRoll
from dicecam.rules.declaring import declare
from dicecam.rules.game import Game
from dicecam.rules.judging import weigh
from dicecam.rules.verdict import State
from dicecam.text import find_name

_MOST_TRIED = 300
_MOST_OFFERED = 12


def likely_names(
    dice: Sequence[Reading],
    declaration: Declaration,
    game: Game | None = None,
    *,
    who: Sequence[str] = (),
    recent: Sequence[Declaration] = (),
    mat: Box | None = None,
    throws: Sequence[int] | None = None,
    owners: Sequence[str | None] | None = None,
) -> list[NamedRoll]:
    """Other rolls than `declaration` that these dice fit, likeliest first.

    `who` are the likeliest rollers, in order. `recent` are the rolls before this one, newest first.
    """
    scene = Scene(dice, mat, throws, owners)
    habits = {name: value for name, value in declaration.to_json().items() if name in HABITS}
    foes = [roll.against for roll in recent if roll.against]
    rollers = [name for each in who if game and (name := find_name(each, game.characters))]
    plain = [
        NamedRoll(label, {**fields, "who": declaration.who})
        for label, fields in declaration._plain_names(dice)
    ]
    ranked = []
    for named in (*islice(_rolls_in(game, rollers), _MOST_TRIED), *plain):
        with suppress(DicecamError):
            roll = declare({**habits, **named.fields}, game)
            misfit = _misfit(scene, roll)
            if misfit is not None and roll != declaration:
                is_plain = named in plain
                rank = (misfit, is_plain, _place(roll.who, rollers), _place(roll.against, foes))
                ranked.append((rank, NamedRoll(named.label, {k: v for k, v in named.fields.items() if v})))
    return [named for _, named in sorted(ranked, key=lambda each: each[0])[:_MOST_OFFERED]]


def _rolls_in(game: Game | None, rollers: Sequence[str]) -> Iterator[NamedRoll]:
    for character in dict.fromkeys((*rollers, *game.characters)) if game else ():
        for label, fields in game.named_rolls(character) if game else ():
            yield NamedRoll(f"{character}: {label}", fields)


def _misfit(scene: Scene, roll: Declaration) -> int | None:
    """0 for just these dice, 1 for some of them, 2 for these and more, and None if they are not its dice."""
    counted, verdict = weigh(scene, roll)
    if verdict.state is State.IMPOSSIBLE:
        # Such as an attack whose damage die was thrown with it.
        spare = {scene.dice[index].shape for index in verdict.extra}
        rest = [die for die in scene.dice if die.shape not in spare]
        is_whole = spare and rest and weigh(Scene(rest, scene.mat, None), roll)[1].state is State.DECIDED
        return 1 if is_whole else None
    if not counted:
        return None
    is_short = verdict.state is State.WAITING and not verdict.rethrow
    return 2 if is_short else 0


def _place(name: str | None, names: Sequence[str]) -> int:
    return names.index(name) if name in names else len(names)
