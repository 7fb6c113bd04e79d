"""Dice that take the place of others. The roll keeps a record of what those showed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dicecam.dice import Doubt, Reading, is_same_kind
from dicecam.rules import FollowUp, State
from dicecam.rules.candidate import span
from dicecam.table.hands import Hand
from dicecam.table.places import Offer, has_room
from dicecam.table.roll import PoolDie
from dicecam.table.state import Play

_BARELY_SEEN = (Doubt.MAYBE_NO_DIE, Doubt.HIDDEN, Doubt.TOO_SMALL)


def replacing(hand: Hand, play: Play) -> Offer | None:
    """Each die that was asked for, or was in question and has been picked up, gives way to a like one."""
    roll = play.roll
    if roll.undone:
        return None
    asked = [die for die in roll.dice if die.rethrow]
    asked += [
        die
        for die in roll.dice
        if not die.rethrow and roll.is_in_question(die) and _is_gone(hand, play, die) and hand.may_alter(roll)
        if not _was_swept_up(hand, play, die)
    ]
    taken, others = [], []
    for new in hand.allowed_in(play) if asked else ():
        old = next((old for old in asked if new.is_real and _may_be(old, new.reading)), None)
        if old is None:
            others.append(new)
            continue
        asked.remove(old)
        taken.append(new)
        # Where the rules tell two like dice apart by which came first, this one has come last.
        throw = roll.next_throw if old.reading.sure and not old.rethrow else old.throw
        kept = replace(
            new, id=old.id, throw=throw, group=old.group, is_bonus=old.is_bonus, came_from=old.came_from
        )
        roll = roll.remembering([old]).updated(kept)
    if not taken:
        return None
    real = [die for die in others if not hand.is_stray(roll, die)]
    if not real or (has_room(replace(play, roll=roll)) and hand.fits(roll, real)):
        return Offer(play, hand.put_in(roll, others), taken + others)
    # More dice than were asked for, on a clear mat, are not this rethrow.
    return Offer(play, hand.put_in(roll, ()), taken) if play.roll.is_on_mat else None


def follow_up(hand: Hand, play: Play) -> Offer | None:
    """Lifting the dice that the game lets be thrown again, and throwing them, needs no tap."""
    roll, sure = play.roll, _without_moved(hand, play)
    dice = sure.allowed_in(play)
    for allowed, old in _follow_ups_begun(sure, play):
        grouped = roll.updated(*(replace(die, group=roll.side_of(die)) for die in roll.dice))
        rest = replace(grouped.without(*old), declaration=allowed.declaration, asked_follow_up=None)
        rest = rest.remembering(old, allowed.name)
        groups = {roll.side_of(die) for die in old}
        new = [replace(die, group=next(iter(groups))) for die in dice] if len(groups) == 1 else dice
        may_go = (grouped.dice[index] for index in allowed.again)
        moved = [(it, now) for it in may_go if (now := hand.holding(it)) and now not in sure.dice]
        moved = moved[: allowed.most - len(old)]
        if allowed.least - len(moved) <= len(old) <= allowed.most and hand.fits(rest, new):
            # Each that may have been thrown with these takes its own place, so that it can be put back.
            rest = rest.with_dice(new).remembering((it for it, _ in moved), allowed.name)
            maybes = (replace(now, id=it.id, throw=roll.next_throw, group=it.group) for it, now in moved)
            return Offer(play, hand.put_in(rest.updated(*maybes), ()), [*dice, *(now for _, now in moved)])
    return None


def _without_moved(hand: Hand, play: Play) -> Hand:
    """A die that may only have been moved is no sign of a follow-up, unless somebody has asked for it."""
    asked = [hand.holding(die) for die in play.roll.dice if die.rethrow]
    return hand.without(die for die in hand.dice if die.may_be_unthrown and die not in asked)


def miscounted(hand: Hand, play: Play) -> str | None:
    """For dice that no follow-up took: the one that they would have been, but for their number."""
    hand = _without_moved(hand, play)
    for allowed, old in _follow_ups_begun(hand, play):
        is_allowed = allowed.least <= len(old) <= allowed.most
        wanted, got = (
            (len(old), len(hand.real)) if is_allowed else (span(allowed.least, allowed.most), len(old))
        )
        return f"{allowed.label} takes {wanted} of roll {play.roll.number}'s dice, not {got}"
    return None


def _follow_ups_begun(hand: Hand, play: Play) -> Iterator[tuple[FollowUp, list[PoolDie]]]:
    """Each that allows the dice which were lifted, with those dice, if the hand's are like them."""
    roll = play.roll
    if not roll.dice or not (roll.asked_follow_up or hand.may_alter(roll)):
        return
    # With no die left lying, or with one to spare, nothing tells a follow-up from the next roll.
    is_part_lifted = roll.is_on_mat and play.takes_latecomers and not roll.verdict.dropped
    old = (
        [die for die in roll.dice if die.rethrow]
        if roll.asked_follow_up
        else hand.lifted_from(roll) * is_part_lifted
    )
    new = [die for die in hand.allowed_in(play) if die.is_real] if old else []
    if not new or not all(any(_may_be(each, die.reading) for each in old) for die in new):
        return
    for allowed in roll.follow_ups:
        may_go = [roll.dice[index] for index in allowed.again]
        if roll.asked_follow_up in (None, allowed.name) and all(die in may_go for die in old):
            yield allowed, old


def afresh(hand: Hand, play: Play) -> Offer | None:
    roll, dice = play.roll, hand.allowed_in(play)
    real = [die for die in dice if not hand.is_stray(roll, die)] if play.is_declared and roll.dice else []
    if not real or roll.verdict.certain or not hand.may_alter(roll):
        return None
    for old in _taken_back(hand, play, real):
        rest = replace(roll.without(*old), rival=None).remembering(old)
        if old and hand.fits(rest, real) and not (rest.dice and rest.verdict.state is State.IMPOSSIBLE):
            return Offer(play, hand.put_in(rest, dice), dice)
    return None


def _taken_back(hand: Hand, play: Play, dice: Sequence[PoolDie]) -> Iterator[list[PoolDie]]:
    """The dice that may be being thrown again, from the fewest to all."""
    roll = play.roll
    gone = [die for die in roll.dice if _is_gone(hand, play, die)]
    if throws := {die.throw for die in gone if roll.is_in_question(die)}:
        yield [die for die in gone if die.throw in throws]
        yield gone
    is_wrong = roll.verdict.state is State.IMPOSSIBLE and not hand.change
    if is_wrong or (has_room(play) and hand.is_whole_roll(roll.declaration, dice)):
        yield list(roll.dice)


def _is_gone(hand: Hand, play: Play, die: PoolDie) -> bool:
    """A value that is typed for a declared roll stands for a die that was thrown out of sight."""
    return hand.lacks(die) if hand.change else bool(play.roll.declaration.pool)


def _was_swept_up(hand: Hand, play: Play, die: PoolDie) -> bool:
    """With the sound dice of the throw that completed a declared roll. All that throw is made again."""
    roll = play.roll
    if not (play.is_declared and roll.is_complete and die.throw == roll.next_throw - 1) or roll.is_on_mat:
        return False
    return any(it.throw == die.throw and not roll.is_in_question(it) for it in hand.lifted_from(roll))


def _may_be(old: PoolDie, new: Reading) -> bool:
    # The camera may well misread a corrected die in the same way again.
    return any(_is_like(each, new) for each in (old.reading, old.seen) if each)


def _is_like(old: Reading, new: Reading) -> bool:
    if old.doubt in _BARELY_SEEN:
        return True
    # A typed die has no colour, unless the rules need one.
    colour = old.colour if old.colour and new.colour else new.colour
    return is_same_kind(replace(old, colour=colour), new)
