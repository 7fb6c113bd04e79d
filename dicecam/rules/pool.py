"""Matching the dice on the mat with the pool that a roll takes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from dicecam.rules.candidate import Candidate, Slot, ask_about, named
from dicecam.rules.verdict import SIDE_NAMES, PoolDice, Verdict, impossible, waiting
from dicecam.text import listed


def fit_pool(
    candidates: Sequence[Candidate],
    pool: Sequence[PoolDice],
    pool_words: str,
    side_words: Callable[[str], str] = str,
) -> tuple[list[Candidate], Verdict | None]:
    """Narrow each die to the places that the pool has for it. The verdict is None if the pool is complete."""
    wanted = Counter({Slot(dice.side, dice.shape): dice.count for dice in pool})
    dice = [candidate.within(wanted) for candidate in candidates]
    maybes = [die for die in dice if die.optional and die.options]
    placed, unplaced, room = _place([die for die in dice if not die.optional], wanted)
    fitted = sorted(placed + unplaced + maybes, key=lambda die: die.index)

    missing = +room
    extra = [die for die in unplaced if die.fixed or not missing.keys() & die.options.keys()]
    if extra:
        return fitted, too_many(extra, pool_words)
    if not missing:
        return fitted, None
    fillers = [die for die in unplaced + maybes if missing.keys() & die.options.keys()]
    if _could_fill(fillers, missing):
        return fitted, ask_about(fillers)
    still = [PoolDice(*slot, count) for slot, count in missing.items()]
    return fitted, waiting(listed(more(dice, side_words) for dice in still), *still, asked=True)


def too_many(extra: Sequence[Candidate], pool_words: str) -> Verdict:
    names = listed(sorted(named(die.die) for die in extra))
    are = "is" if len(extra) == 1 else "are"
    fault = "extra" if all(die.options for die in extra) else "not in this roll"
    return impossible(f"{names} {are} {fault}: roll {pool_words}", *(die.index for die in extra))


def _place(
    dice: Sequence[Candidate], wanted: Counter[Slot]
) -> tuple[list[Candidate], list[Candidate], Counter[Slot]]:
    """Give each die its likeliest free place. Returns those placed, the others, and the room left."""
    taken = Counter(slot for die in dice if die.fixed for slot in die.options)
    open_slots = wanted - taken
    room = wanted.copy()
    placed, unplaced = [], []
    for die in sorted(dice, key=lambda die: (not die.fixed, die.seen_as is None, len(die.options))):
        choices = [die.seen_as] if die.seen_as else list(die.options)
        slot = next((slot for slot in choices if slot in die.options and room[slot] > 0), None)
        if slot is None:
            unplaced.append(die)
            continue
        room[slot] -= 1
        narrowed = die if die.fixed else die.within(open_slots)
        placed.append(replace(narrowed, seen_as=slot) if len(narrowed.sides) == 1 else narrowed)
    return placed, unplaced, room


def _could_fill(fillers: Sequence[Candidate], missing: Counter[Slot]) -> bool:
    return len(fillers) >= missing.total() and all(
        sum(slot in die.options for die in fillers) >= count for slot, count in missing.items()
    )


def more(dice: PoolDice, side_words: Callable[[str], str] = str) -> str:
    if dice.side in SIDE_NAMES:
        shape = dice.shape or ("die" if dice.count == 1 else "dice")
        return f"{dice.count} more {shape} from {SIDE_NAMES[dice.side]}"
    return f"{dice.count} more {side_words(dice.side) if dice.side else dice.shape}"
