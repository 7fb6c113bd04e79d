"""Filling the places that a roll has free."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicecam.dice import is_same_kind
from dicecam.rules import State
from dicecam.table.audience import narrowest
from dicecam.table.hands import Hand
from dicecam.table.owning import is_gm
from dicecam.table.roll import PoolDie, Roll, essentials
from dicecam.table.state import Play


@dataclass(frozen=True)
class Offer:
    """What a play would do with some of a hand."""

    play: Play
    roll: Roll
    dice: Sequence[PoolDie]
    spare: Sequence[PoolDie] = ()
    """The same roller's other dice, such as the damage die that is thrown with an attack."""

    @property
    def is_sound(self) -> bool:
        return self.roll.verdict.state is not State.IMPOSSIBLE and not self.roll.rival


def has_room(play: Play) -> bool:
    """A die that may not have been thrown keeps no other out of a declared roll."""
    roll = play.roll
    if play.is_declared and (maybes := [die for die in roll.dice if die.may_be_unthrown]):
        roll = roll.without(*maybes)
    return not (roll.undone or (roll.dice and (roll.is_complete or roll.rival)))


def is_waiting_for_more(hand: Hand, play: Play) -> bool:
    """A declaration waits for ever. Dice that nobody declared wait only until they are picked up."""
    roll = play.roll
    if not has_room(play) or play.declarer is not None:
        return has_room(play)
    if not hand.change:
        return not hand.is_whole_roll(roll.declaration.model_copy(update={"one_set": False}), hand.dice)
    lifted = hand.lifted_from(roll)
    is_thrown_again = any(is_same_kind(old.reading, new.reading) for old in lifted for new in hand.real)
    return roll.declaration.one_set or not (is_thrown_again or (lifted and not roll.is_on_mat))


def fill(hand: Hand, play: Play, dice: Sequence[PoolDie], plays: Sequence[Play]) -> Offer | None:
    """Takes those that have a place, with any that no other roll wants and that are plainly thrown for it."""
    roll = play.roll
    clutter = [die for die in dice if hand.is_stray(roll, die)]
    real = [die for die in dice if die not in clutter]
    if not (has_room(play) and (placed := _with_a_place(hand, roll, real))):
        return None
    longer = hand.put_in(roll, placed)
    if roll.declaration.is_order and roll.declaration.who:
        return Offer(play, longer, placed) if len(placed) == 1 or is_gm(roll.player, hand.players) else None
    if roll.verdict.certain and not _is_rest_of_certain(hand, roll, longer, real):
        return None

    def rival_for(die: PoolDie) -> Roll | None:
        others = (other for other in plays if other != play and has_room(other))
        return next(
            (it.roll for it in others if die in hand.allowed_in(it) and hand.fits(it.roll, [die])), None
        )

    extra = [placed[index - len(roll.dice)] for index in longer.verdict.extra if index >= len(roll.dice)]
    rival = next(filter(None, map(rival_for, extra)), None)
    if rival and _show_the_same([die for die in placed if die.reading.shape == extra[0].reading.shape]):
        placed, rival = [die for die in placed if die not in extra], None
    audience = narrowest(roll.audience, hand.audience)
    if rival and narrowest(audience, rival.audience) != audience:
        return None  # The question would show a secret die, so the secret roll has to ask it.

    left = [die for die in real if die not in placed and not rival_for(die)]
    shapes = {die.reading.shape for die in longer.dice}
    spare = left if longer.is_complete and not any(die.reading.shape in shapes for die in left) else []
    unwanted = [die for die in (*left, *clutter) if die not in spare and not rival_for(die)]
    taken = [die for die in dice if die in placed or die in unwanted]
    title = (rival.judged_as.title or "another roll") if rival else None
    return Offer(play, replace(hand.put_in(roll, taken), rival=title), taken, spare)


def _with_a_place(hand: Hand, roll: Roll, dice: Sequence[PoolDie]) -> list[PoolDie]:
    """There may be more of them than places."""
    fitting = dice if hand.fits(roll, dice) else [die for die in dice if hand.fits(roll, [die])]
    # What the rules ignore only in this company, such as damage beside a loose d20, is a roll of its own.
    together = hand.put_in(roll, fitting)
    pairs = zip(fitting, together.dice[len(roll.dice) :], strict=True)
    return [die for die, own in pairs if own in together.counted]


def _show_the_same(dice: Sequence[PoolDie]) -> bool:
    """Then it does not matter which is whose."""
    return all(die.reading.sure for die in dice) and len({essentials(die.reading) for die in dice}) == 1


def _is_rest_of_certain(hand: Hand, roll: Roll, longer: Roll, dice: Sequence[PoolDie]) -> bool:
    """The rest need not be thrown, so dice that are not plainly the rest are the next roll."""
    sides = set(longer.verdict.sides[len(roll.dice) :])
    is_missing = sides <= {each.side for each in roll.verdict.missing}
    if hand.change and roll.needs_no_more:
        # Whoever has picked their dice up is done. Only the other side may still answer.
        is_missing = is_missing and sides.isdisjoint(roll.verdict.sides)
    return hand.fits(roll, dice) and (roll.is_on_mat or is_missing or roll.declaration.one_set)
