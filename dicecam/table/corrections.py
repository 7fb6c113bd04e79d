"""What people may change about a roll's dice after the camera has had its say."""

from collections.abc import Sequence
from dataclasses import replace

from dicecam.dice import FACES, Doubt, Face, Reading, face_words
from dicecam.errors import DicecamError
from dicecam.rules import State
from dicecam.rules.candidate import span
from dicecam.rules.fields import colour as colour_name
from dicecam.rules.verdict import GM, PLAYER
from dicecam.table.roll import EarlierDie, PoolDie, Roll
from dicecam.text import choose_name, listed


def correct_die(
    roll: Roll,
    die_id: int,
    face: Face | None = None,
    shape: str | None = None,
    colour: str | None = None,
    side: str | None = None,
) -> Roll:
    """What is not given stays as it was read. Giving the face settles every doubt about the die."""
    die = roll.die(die_id)
    sides = (PLAYER, GM, *(each["value"] for each in roll.declaration.entry["sides"]))
    side = side and choose_name(side, dict.fromkeys(map(str, sides)), "side")
    reading = _described(die.reading, shape, colour, side)
    if face is not None:
        is_ten = (reading.shape, face) == ("d10", 0) and not reading.faces
        reading = replace(reading.showing(10 if is_ten else face), doubt=None, plausible=(), confidence=1.0)
        # A die that was taught from a few photos may have symbols that nobody has listed yet.
        may_be_new = die.reading.has_symbols and len(reading.faces) < len(FACES.get(reading.shape, ()))
        if (reading.faces or reading.has_symbols) and reading.face not in reading.faces and not may_be_new:
            raise DicecamError(f"That die has no face that shows {face_words(face)}")
    seen = die.seen or die.reading
    is_reversal = die.origin == "corrected" and seen.sure and not side and _looks(reading) == _looks(seen)
    answered = (
        replace(die, reading=seen, seen=None) if is_reversal else replace(die, reading=reading, seen=seen)
    )
    is_same_owner = (reading.colour, reading.name) == (
        die.reading.colour,
        die.reading.name,
    ) and die.reading.doubt not in (Doubt.COLOUR, Doubt.MAYBE_NO_DIE)
    changed = roll.updated(
        replace(answered, rethrow=False, is_claimed=is_same_owner, group=None if side else die.group)
    )

    # The rules know which faces there are: a Go First d12 goes up to 48.
    usual = replace(die, reading=reading.showing((reading.faces or FACES.get(reading.shape, (1,)))[0]))
    if _fits(changed.updated(usual), die_id) and not _fits(changed, die_id):
        verdict = changed.verdict
        raise DicecamError(verdict.headline if verdict.state is State.IMPOSSIBLE else verdict.notes[-1])
    return changed


def remove_die(roll: Roll, die_id: int) -> Roll:
    die = roll.die(die_id)
    if die.may_be_unthrown and (replaced := replaced_by(roll, die)):
        earlier = tuple(each for each in roll.earlier if each is not replaced)
        # Outside a follow-up, a die that was sure can only have given way because somebody asked for that.
        is_owed = replaced.die.reading.sure and not replaced.follow_up
        back = replace(replaced.die, rethrow=is_owed, track=die.track)
        return replace(roll.updated(back), earlier=earlier)
    changed = roll.without(die)
    if not changed.dice:
        raise DicecamError("That is the roll's only die: undo the roll instead")
    was_seen = die.picture is not None and die in roll.counted and not die.may_be_unthrown
    left_out = (*roll.left_out, die.seen or die.reading) if was_seen else roll.left_out
    return replace(changed, left_out=left_out, is_edited=True)


def replaced_by(roll: Roll, die: PoolDie) -> EarlierDie | None:
    thrown = (each for each in reversed(roll.earlier) if not each.die.may_be_unthrown)
    return next((each for each in thrown if each.die.id == die.id), None)


def add_dice(roll: Roll, readings: Sequence[Reading]) -> Roll:
    """For dice that the camera missed."""
    if not readings:
        raise DicecamError("Type at least one die")
    longer = replace(roll.with_dice(map(PoolDie, readings)), is_edited=True)
    if roll.decided and longer.verdict.state is State.IMPOSSIBLE and roll.declaration.pool:
        longer = longer.updated(*(replace(die, is_bonus=True) for die in longer.dice[len(roll.dice) :]))
    if roll.decided and longer.verdict.state is State.IMPOSSIBLE:
        raise DicecamError(longer.verdict.headline)
    return longer


def ask_for_rethrow(roll: Roll, die_id: int, wanted: bool = True) -> Roll:
    if roll.asked_follow_up:
        roll = roll.without_rethrows()
    return roll.updated(replace(roll.die(die_id), rethrow=wanted))


def ask_for_follow_up(roll: Roll, name: str, die_ids: Sequence[int] | None = None) -> Roll:
    """Without `die_ids`, all the dice that the game lets be thrown again."""
    offered = {each.name: each for each in roll.follow_ups if each.again}
    if not offered:
        raise DicecamError(f"The game lets no die of roll {roll.number} be thrown again")
    follow_up = offered[choose_name(name, offered, "follow-up")]
    allowed = [roll.dice[index].id for index in follow_up.again]
    chosen = set(allowed if die_ids is None else die_ids)
    if not (chosen <= set(allowed) and max(1, follow_up.least) <= len(chosen) <= follow_up.most):
        count = span(max(1, follow_up.least), follow_up.most)
        raise DicecamError(f"{follow_up.label} throws again {count} of the dice {listed(allowed)}")
    asked = (replace(die, rethrow=die.id in chosen) for die in roll.dice)
    return replace(roll.updated(*asked), asked_follow_up=follow_up.name)


def _described(was: Reading, shape: str | None, colour: str | None, side: str | None) -> Reading:
    """The die with what a person says of it, which settles the doubt about that and no other."""
    reading = replace(
        was,
        shape=choose_name(shape, dict.fromkeys((*FACES, was.shape)), "shape") if shape else was.shape,
        colour=colour_name(colour) if colour else was.colour,
    )
    if (reading.shape, reading.colour) != (was.shape, was.colour):
        # These came with the taught die that the set took it for.
        reading = replace(
            reading, name=None, kind_id=None, role=was.role if reading.colour == was.colour else None
        )
    if reading.shape != was.shape:
        reading = replace(reading, faces=(), cancels=())
    if side:
        reading = replace(reading, role=side)
    if (was.doubt is Doubt.SHAPE and shape) or (was.doubt is Doubt.COLOUR and (colour or side)):
        reading = replace(reading, doubt=Doubt.VALUE if len(was.plausible) > 1 else None)
    return reading


def _looks(reading: Reading) -> tuple[object, ...]:
    return reading.colour, reading.shape, reading.face


def _fits(roll: Roll, die_id: int) -> bool:
    return roll.verdict.state is not State.IMPOSSIBLE and roll.die(die_id) in roll.counted
