"""Counting dice as they were meant: naming a roll afterwards, splitting it, and joining two."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State
from dicecam.table.audience import is_site, narrowest
from dicecam.table.landing import take_dice
from dicecam.table.owning import claim, seat_of, under_own_name
from dicecam.table.places import has_room
from dicecam.table.roll import PoolDie, Roll
from dicecam.table.state import Play
from dicecam.table.step import NewPicture, Step


def name(step: Step, roll: Roll, declaration: Declaration) -> Step:
    """Dice that the declaration has no use for, such as a damage die, become a roll of their own."""
    players = step.state.players
    declaration = under_own_name(declaration, players)
    asker = roll.asker if declaration.who == roll.declaration.who else None
    roll = roll.updated(*(replace(die, group=None) for die in roll.dice if roll.is_order))
    named = claim(
        _with_bonuses(replace(roll, final=False, rival=None, doubt=None, asker=asker), declaration), players
    )
    spare = _spare_dice(named)
    if named.verdict.state is State.IMPOSSIBLE and not spare:
        raise DicecamError(f"These dice do not fit that roll: {named.verdict.headline}")
    if not named.counted:
        raise DicecamError("None of these dice counts in that roll")
    step, named = _pass_declaration(step, roll, named)
    if spare:
        return split(step, named, spare)
    if roll.doubt and roll.id == step.state.latest and (play := step.state.play(roll.id)):
        return take_dice(step, replace(play, roll=named), is_new=True)
    return (
        _one_for_each_owner(step, named)
        if roll.is_order and not declaration.is_declared
        else step.publish(named)
    )


def split(
    step: Step, roll: Roll, dice: Sequence[PoolDie], source: Roll | None = None, may_be_awaited: bool = False
) -> Step:
    """The dice go back to the roll that they came from, to the roll that was asked about, or to a new one."""
    if not 0 < len(dice) < len(roll.dice):
        raise DicecamError("Choose some of the roll's dice, and leave it at least one")
    if roll.undone:
        raise DicecamError("Restore the roll first")
    players, rest = step.state.players, roll.without(*dice)
    if source and [die.came_from for die in dice] == [source.id] * len(source.dice):
        return _part_again(step, rest, dice, source)
    loose = [replace(die, rethrow=False, is_bonus=False, came_from=None, group=None) for die in dice]
    plays = step.state.plays if roll.rival or may_be_awaited else ()
    waiting = (play for play in plays if play.roll.id != roll.id and has_room(play))
    rival = next((it for it in waiting if _takes(it.roll, roll, loose, step)), None)
    rest = replace(rest, rival=roll.rival if rest.verdict.holds and rival else None)
    step = step.publish(claim(rest, players))

    declaration = (step.state.standing if roll.is_order else roll.declaration).undeclared(
        roll.declaration.who
    )
    play = rival or Play(step.blank(declaration, at=roll.at, asker=roll.asker))
    apart, pictures = _carried(roll, loose, play.roll)
    # Dice that were never the site's are no secret, but the picture shows the site's too.
    if not (rival and is_site(roll.audience)):
        apart = replace(apart, audience=narrowest(apart.audience, roll.audience))
        step = step.keeping(*pictures)
    apart = claim(apart, players)
    if rival or (step.state.play(roll.id) and rest.decided):
        return take_dice(step, replace(play, roll=apart, touched=step.state.revision + 1), not play.roll.dice)
    return replace(step, ids_made=step.ids_made + 1).publish(apart)


def join(step: Step, roll: Roll, into: Roll) -> Step:
    """A declared roll that was complete takes the dice as bonus dice."""
    if roll.undone or into.undone or roll.id == into.id:
        raise DicecamError("Only two rolls that both stand can be joined")
    if roll.audience != into.audience:
        raise DicecamError("One of the two rolls is held: reveal it first")
    are_bonus = bool(into.declaration.pool) and into.decided and not (into.final or into.is_order)
    dice = [
        replace(die, rethrow=False, is_bonus=are_bonus and die in roll.counted, came_from=roll.id)
        for die in roll.dice
    ]
    joined, pictures = _carried(roll, dice, into)
    joined = replace(
        claim(joined, step.state.players),
        time_s=into.time_s,
        earlier=(
            *into.earlier,
            *(replace(it, die=replace(it.die, picture=None, came_from=roll.id)) for it in roll.earlier),
        ),
        left_out=(*into.left_out, *roll.left_out),
        is_edited=into.is_edited or roll.is_edited,
    )
    if joined.verdict.state is State.IMPOSSIBLE:
        raise DicecamError(f"These dice do not fit roll {into.number}: {joined.verdict.headline}")
    play = step.state.play(roll.id)
    step = (step.drop(play) if play else step).keeping(*pictures)
    step = step.publish(replace(roll, undone=True, joined_to=into.id))
    step = step.setting(latest=into.id) if step.state.latest == roll.id else step
    if play and not step.state.play(into.id):
        declarers = (each.seat for each in step.state.last_declared if each.id == into.declaration_id)
        step = step.move(Play(joined, next(declarers, None), play.touched))
    return step.publish(joined)


def _one_for_each_owner(step: Step, roll: Roll) -> Step:
    """Dice that were taken for a turn order, and were several people's own rolls."""
    _, *others = dict.fromkeys(die.owner_id for die in roll.dice)
    step = step.publish(roll)
    for owner in () if roll.is_everybodys else filter(None, others):
        rest = next(each for each in step.rolls if each.id == roll.id)
        step = split(step, rest, [die for die in rest.dice if die.owner_id == owner])
    return step


def _part_again(step: Step, rest: Roll, dice: Sequence[PoolDie], source: Roll) -> Step:
    """Reverses a join. What people have said of the dice since then stays with them."""
    pairs = zip(source.dice, dice, strict=True)
    source = source.updated(*(replace(old, reading=now.reading, seen=now.seen) for old, now in pairs))
    earlier = tuple(each for each in rest.earlier if each.die.came_from != source.id)
    used = [die.picture for die in (*rest.dice, *(each.die for each in earlier)) if die.picture is not None]
    left_out = tuple(reading for reading in rest.left_out if reading not in source.left_out)
    rest = replace(
        rest,
        pictures=rest.pictures[: max(used, default=-1) + 1],
        mat=rest.mat if used else None,
        earlier=earlier,
        left_out=left_out,
        is_edited=rest.is_edited and (bool(left_out) or not source.is_edited),
    )
    back = replace(source, undone=False, joined_to=None, audience=rest.audience)
    return step.publish(claim(rest, step.state.players)).publish(claim(back, step.state.players))


def _carried(source: Roll, dice: Sequence[PoolDie], into: Roll) -> tuple[Roll, list[NewPicture]]:
    """The roll with these dice of another, and the pictures that come with them."""
    numbers = sorted({die.picture for die in dice if die.picture is not None})
    renumbered = {old: new for new, old in enumerate(numbers, len(into.pictures))}
    for throw in sorted({die.throw for die in dice}):
        together = (die for die in dice if die.throw == throw)
        into = into.with_dice(
            replace(die, picture=renumbered.get(-1 if die.picture is None else die.picture))
            for die in together
        )
    pictures = (*into.pictures, *(source.pictures[number] for number in numbers))
    carried = replace(into, pictures=pictures, time_s=source.time_s, mat=into.mat or source.mat)
    return carried, [NewPicture(into.id, new, (source.id, old)) for old, new in renumbered.items()]


def _takes(other: Roll, source: Roll, dice: Sequence[PoolDie], step: Step) -> bool:
    longer = claim(_carried(source, dice, other)[0], step.state.players)
    is_theirs = other.player is None or longer.roller in (None, other.judged_as.who)
    return is_theirs and bool(longer.counted) and longer.verdict.state is not State.IMPOSSIBLE


def _with_bonuses(roll: Roll, declaration: Declaration) -> Roll:
    """A bonus die stays one, unless the new declaration has a place of its own for it, or allows none."""
    named = replace(roll, declaration=declaration)
    plain = named.updated(*(replace(die, is_bonus=False) for die in roll.dice if die.is_bonus))
    with suppress(DicecamError):
        if plain.verdict.state is State.IMPOSSIBLE and named.verdict.state is not State.IMPOSSIBLE:
            return named
    return plain


def _pass_declaration(step: Step, roll: Roll, named: Roll) -> tuple[Step, Roll]:
    """A roll that is given somebody's waiting declaration uses it up, and hands back the one that it had."""
    play, seat = step.state.play(roll.id), seat_of(named.declaration, step.state.players)
    waiting = (it for it in step.state.plays if it.is_declared and not it.roll.dice)
    used = next((it for it in waiting if it.roll.declaration == named.declaration), None)
    if play is None or roll.undone:
        return step, named
    if used:
        if play.declarer not in (None, used.declarer):
            back = step.blank(
                roll.declaration, declaration_id=roll.declaration_id, asker=roll.asker, audience=roll.audience
            )
            step = step.put(Play(claim(back, step.state.players), play.declarer, play.touched), before=play)
        audience = narrowest(named.audience, used.roll.audience)
        named = replace(
            named, declaration_id=used.roll.declaration_id, asker=used.roll.asker, audience=audience
        )
        return step.drop(used).move(replace(play, roll=named, declarer=used.declarer)), named
    if play.declarer is None and named.decided:
        return step, named
    # A name makes a waiting roll a declared one, which lasts until its verdict.
    is_same_person = play.declarer is not None and named.declaration.who == roll.declaration.who
    named = replace(named, declaration_id=named.declaration_id or step.moment.unique)
    return step.move(replace(play, roll=named, declarer=play.declarer if is_same_person else seat)), named


def _spare_dice(roll: Roll) -> list[PoolDie]:
    """Dice of other shapes than a complete declared pool's."""
    if not roll.declaration.pool or roll.verdict.state is not State.IMPOSSIBLE:
        return []
    spare = [roll.dice[index] for index in roll.verdict.extra]
    rest = roll.without(*spare)
    is_alike = {die.reading.shape for die in spare} & {die.reading.shape for die in rest.dice}
    return spare if rest.dice and not is_alike and rest.is_complete else []
