"""From throws to a roll: whether a throw amends the roll in play or starts another. Pure functions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dicecam.dice import Doubt, Reading
from dicecam.rules import Declaration, State
from dicecam.rules.candidate import named
from dicecam.table.roll import PoolDie, Roll
from dicecam.tracking.tracker import Move, Throw, is_same_kind

_TOPPLE_S = 1.5
"""For this long after a verdict, a die that turns over by itself had not finished rolling."""

Arrival = tuple[int | None, Reading]
"""A die with its track, or None if it was typed."""


def brings_dice(throw: Throw) -> bool:
    return any(reading.doubt is not Doubt.MAYBE_NO_DIE for reading in throw.thrown.values())


def begin(empty: Roll, throw: Throw) -> Roll:
    return _with_picture(with_dice(empty, throw.thrown.items()), throw)


def amend(roll: Roll, throw: Throw) -> Roll | None:
    """The roll after the throw, or None if the roll is over and any dice thrown start the next."""
    lifted = [die for die in roll.dice if die.track and die.track not in throw.lying]
    if lifted and roll.verdict.state is State.IMPOSSIBLE:
        # Taking a die away is how a wrong pool is put right.
        roll = roll.without(*_withdrawn(roll, lifted))
        if not roll.dice:
            return None
    roll = roll.updated(*(replace(die, track=None) for die in lifted))

    thrown: list[Arrival] = list(throw.thrown.items()) if brings_dice(throw) else []
    replacements, added = _match_rethrows(roll, thrown)
    if _real(added) and _starts_another(roll, thrown, added):
        return None
    knocked = [
        _read_again(roll, die, die.track, move.after)
        for move in throw.moved
        for die in roll.dice
        if die.track == move.track and _takes_new_reading(roll, die, move, throw)
    ]
    if not (thrown or knocked):
        return roll
    roll = roll.updated(*knocked, *replacements)
    surplus = [arrival for arrival in added if _has_no_place(roll, arrival)]
    notes = tuple(f"{named(die)} is extra and was not counted" for _, die in _real(surplus))
    roll = with_dice(roll, [arrival for arrival in added if arrival not in surplus])
    return _with_picture(replace(roll, notes=notes), throw)


def with_dice(roll: Roll, arrivals: Iterable[Arrival]) -> Roll:
    """The roll with one more throw in it. Dice that were seen refer to the picture that comes next."""
    first_id = max((die.id for die in roll.dice), default=0) + 1
    throw = max((die.throw for die in roll.dice), default=-1) + 1
    added = (
        PoolDie(die_id, reading, throw, len(roll.pictures) if track else None, track)
        for die_id, (track, reading) in enumerate(arrivals, first_id)
    )
    return replace(roll, dice=(*roll.dice, *added))


def is_whole_roll(roll: Roll, arrivals: Iterable[Arrival]) -> bool:
    """Whether these dice would do for the roll by themselves."""
    return with_dice(replace(roll, dice=()), arrivals).verdict.state in (State.DECIDED, State.UNSURE)


def takes_declaration(roll: Roll, declaration: Declaration) -> bool:
    """Whether a declaration is meant for this roll. One that is complete, even if unsure, is over."""
    is_open = roll.verdict.state in (State.WAITING, State.IMPOSSIBLE)
    # Adding a forgotten bonus half way through must not lose the dice that were thrown and picked up.
    same_pool = bool(declaration.pool) and declaration.pool == roll.declaration.pool
    same_roller = declaration.who == roll.declaration.who
    continues = roll.is_on_mat or (same_pool and same_roller)
    return is_open and declaration.rules == roll.declaration.rules and continues


def _withdrawn(roll: Roll, lifted: Sequence[PoolDie]) -> Sequence[PoolDie]:
    """The lifted dice that leave an impossible roll. Those of an earlier verdict are only being tidied."""
    for throw in sorted({die.throw for die in roll.dice}, reverse=True):
        late = [die for die in roll.dice if die.throw >= throw]
        if roll.without(*late).decided:
            if all(die in lifted for die in late):
                return late
            # Of two white dice, say, either may be the one that is taken back.
            at_fault = [roll.dice[index] for index in roll.verdict.extra]
            return [die for die in lifted if die in late or die in at_fault]
    return lifted


def _starts_another(roll: Roll, thrown: Sequence[Arrival], added: Sequence[Arrival]) -> bool:
    off_the_mat = [die.reading for die in roll.dice if die.track is None and die.picture is not None]
    thrown_again = any(is_same_kind(old, new) for old in off_the_mat for _, new in _real(added))
    pool = roll.declaration.pool
    if pool and is_whole_roll(roll, _real(thrown)):
        return True
    if pool and roll.decided and off_the_mat:
        return True  # It is being cleared away, so these are not extras, whatever their shapes.
    lacks_dice = pool and roll.verdict.state is State.WAITING
    # Undeclared Double Die has a pool too, but no odds, and nobody is counting towards it throw by throw.
    if lacks_dice and (roll.declaration.has_odds or not all(_has_no_place(roll, each) for each in added)):
        return False
    return thrown_again or not roll.is_on_mat


def _match_rethrows(roll: Roll, thrown: Sequence[Arrival]) -> tuple[list[PoolDie], list[Arrival]]:
    """The dice that answer a request to throw again, in their old places, and the other dice."""
    asked = [die for die in roll.dice if _is_in_question(roll, die) and die.track is None]
    # Only a pool that is counted can outlast a clear mat.
    takes_turns = roll.declaration.one_set or (roll.declaration.pool and any(die.throw for die in roll.dice))
    if len(asked) < len(roll.dice) and not (roll.is_on_mat or takes_turns):
        asked = []  # The table swept up the whole roll and left the question unanswered.
    asked = [die for die in roll.dice if die.rethrow] + [die for die in asked if not die.rethrow]
    replacements, others = [], []
    for track, reading in thrown:
        die = next((die for die in asked if _may_be(die.reading, reading)), None)
        if die:
            asked.remove(die)
            replacements.append(_read_again(roll, die, track, reading))
        else:
            others.append((track, reading))
    return replacements, others


def _may_be(asked_about: Reading, thrown: Reading) -> bool:
    # Little can be told of a die that is cocked, half out of the picture or barely seen.
    badly_seen = asked_about.doubt in (Doubt.COCKED, Doubt.CUT_OFF, Doubt.MAYBE_NO_DIE)
    return is_same_kind(replace(asked_about, doubt=Doubt.SHAPE) if badly_seen else asked_about, thrown)


def _is_in_question(roll: Roll, die: PoolDie) -> bool:
    holds_verdict = any(roll.dice[hold.die] is die for hold in roll.verdict.holds)
    return die.rethrow or holds_verdict or (die.reading.doubt is Doubt.COCKED and not roll.decided)


def _takes_new_reading(roll: Roll, die: PoolDie, move: Move, throw: Throw) -> bool:
    if _is_in_question(roll, die):
        return move.turned or (move.after.sure and not die.rethrow)
    may_have_turned = move.turned or (brings_dice(throw) and move.before.sure and not move.after.sure)
    if move.lifted or not may_have_turned:
        return False
    if not roll.decided:
        return True
    toppled = roll.time_s is not None and 0 <= throw.time_s - roll.time_s < _TOPPLE_S
    return not move.by_hand and (brings_dice(throw) or toppled)


def _has_no_place(roll: Roll, arrival: Arrival) -> bool:
    """Whether a declared pool is already full of such dice, or takes none."""
    if not roll.declaration.pool or roll.verdict.state is State.IMPOSSIBLE:
        return False
    return roll.decided or with_dice(roll, [arrival]).verdict.state is State.IMPOSSIBLE


def _read_again(roll: Roll, die: PoolDie, track: int | None, reading: Reading) -> PoolDie:
    return PoolDie(die.id, reading, die.throw, len(roll.pictures), track)


def _with_picture(roll: Roll, throw: Throw) -> Roll:
    height, width = throw.picture.shape[:2]
    return replace(roll, pictures=(*roll.pictures, (width, height)), time_s=throw.time_s, mat=throw.mat)


def _real(arrivals: Sequence[Arrival]) -> list[Arrival]:
    return [arrival for arrival in arrivals if arrival[1].doubt is not Doubt.MAYBE_NO_DIE]
