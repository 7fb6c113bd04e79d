"""Counting dice as they were meant: naming a roll afterwards, splitting it, and joining two."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.errors import DicecamError
from dicecam.rules import HABITS, Declaration, State, declare
from dicecam.table.players import claim
from dicecam.table.roll import PoolDie, Roll
from dicecam.table.step import NewPicture, Step

_FEWEST_FOR_INITIATIVE = 3
"""Two players' d20s at once are more often two rolls."""


def name(step: Step, roll: Roll, declaration: Declaration) -> Step:
    """Dice that the declaration has no use for, such as a damage die, become a roll of their own."""
    named = claim(replace(roll, declaration=declaration, final=False), step.state.players)
    if spare := spare_dice(named):
        return split(step, named, spare)
    if named.verdict.state is State.IMPOSSIBLE:
        raise DicecamError(f"These dice do not fit that roll: {named.verdict.headline}")
    if not named.counted:
        raise DicecamError("None of these dice counts in that roll")
    return step.publish(named)


def play_apart(step: Step, roll: Roll) -> Step:
    """Plays dice that have just arrived, as several rolls if they plainly are several."""
    if spare := spare_dice(roll):
        return split(step.play(roll), roll, spare)
    if (initiative := step.state.initiative) and _is_initiative(roll):
        return step.play(replace(roll, declaration=initiative))
    step = step.play(roll)
    if others := _other_players_dice(roll):
        step = split(step, roll, others)
        in_play = step.state.in_play
        return play_apart(step, in_play) if in_play else step
    return step


def spare_dice(roll: Roll) -> list[PoolDie]:
    """Dice of other shapes than a complete declared pool's, if they make a roll by themselves."""
    if not roll.declaration.pool or roll.verdict.state is not State.IMPOSSIBLE:
        return []
    spare = [roll.dice[index] for index in roll.verdict.extra]
    rest = roll.without(*spare)
    is_alike = {die.reading.shape for die in spare} & {die.reading.shape for die in rest.dice}
    alone = replace(roll, declaration=undeclared(roll.declaration), dice=tuple(spare))
    return spare if spare and not is_alike and rest.is_complete and alone.is_complete else []


def split(step: Step, roll: Roll, dice: Sequence[PoolDie]) -> Step:
    if not 0 < len(dice) < len(roll.dice):
        raise DicecamError("Choose some of the roll's dice, and leave it at least one")
    if roll.undone:
        raise DicecamError("Restore the roll first")
    step = step.publish(claim(roll.without(*dice), step.state.players))
    apart = replace(
        step.next_roll(),
        declaration=undeclared(roll.declaration, who=roll.declaration.who),
        declaration_id=None,
        dice=tuple(replace(die, rethrow=False) for die in roll.dice if die in dice),
        **{field: getattr(roll, field) for field in ("at", "time_s", "mat", "pictures", "held")},
    )
    apart = claim(apart, step.state.players)
    numbers = sorted({die.picture for die in dice if die.picture is not None})
    step = step.keeping(*(NewPicture(apart.id, number, (roll.id, number)) for number in numbers))
    in_play = step.state.in_play
    is_over = in_play is not None and in_play.id == roll.id and in_play.decided
    return step.move_on().play(apart) if is_over else step.publish(apart)


def join(step: Step, roll: Roll, into: Roll) -> Step:
    """A declared roll that was complete takes the dice as bonus dice."""
    if roll.undone or into.undone or roll.id == into.id:
        raise DicecamError("Only two rolls that both stand can be joined")
    if roll.held != into.held:
        raise DicecamError("One of the two rolls is held: reveal it first")
    declaration = into.declaration
    if declaration.pool and into.decided and not into.final:
        for die in roll.counted:
            declaration = declaration.adding(die.reading.shape)
    first_id, first_throw = max(die.id for die in into.dice), max(die.throw for die in into.dice) + 1
    shift = len(into.pictures)
    moved = tuple(
        replace(
            die,
            id=first_id + count,
            throw=first_throw + die.throw,
            picture=None if die.picture is None else shift + die.picture,
            rethrow=False,
        )
        for count, die in enumerate(roll.dice, 1)
    )
    joined = replace(
        into,
        declaration=declaration,
        dice=(*into.dice, *moved),
        pictures=(*into.pictures, *roll.pictures),
        left_out=(*into.left_out, *roll.left_out),
        corrected=into.corrected or roll.corrected,
        # Whoever lends a bonus die, the roll stays the first roller's.
        roller=into.roller or roll.roller,
    )
    if joined.verdict.state is State.IMPOSSIBLE:
        raise DicecamError(f"These dice do not fit roll {into.number}: {joined.verdict.headline}")
    step = step.keeping(*(NewPicture(into.id, shift + it, (roll.id, it)) for it in range(len(roll.pictures))))
    was_in_play = step.state.in_play is not None and step.state.in_play.id == roll.id
    if was_in_play:
        step = step.move_on()
    step = step.publish(replace(roll, undone=True, joined_to=into.id))
    return step.play(joined) if was_in_play else step.publish(joined)


def undeclared(declaration: Declaration, who: str | None = None) -> Declaration:
    """The same rules and habits, with no roll named."""
    fields = declaration.to_json()
    return declare({"who": who, **{name: fields[name] for name in ("rules", *HABITS) if name in fields}})


def _is_plain_sum(roll: Roll) -> bool:
    """Whether nothing was declared, and the rules give the dice no sides."""
    declaration = roll.declaration
    return not (declaration.is_declared or declaration.is_order or any(roll.verdict.sides))


def _is_initiative(roll: Roll) -> bool:
    """One d20 from each of several players."""
    owners = {die.owner for die in roll.counted if die.owner and die.reading.shape == "d20"}
    return len(owners) == len(roll.counted) >= _FEWEST_FOR_INITIATIVE and _is_plain_sum(roll)


def _other_players_dice(roll: Roll) -> list[PoolDie]:
    """Where every die has an owner, those that are not the first owner's."""
    dice = roll.counted
    if not all(die.owner for die in dice) or not _is_plain_sum(roll) or not roll.is_complete:
        return []
    return [die for die in dice if die.owner != dice[0].owner]
