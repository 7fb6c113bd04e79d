"""Which roll dice go to. The reasons are tried in order, each on the oldest roll first.

docs/playing.md prints this list.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from dicecam.rules import State
from dicecam.rules.verdict import GM
from dicecam.table import rethrows
from dicecam.table.hands import Hand
from dicecam.table.places import Offer, fill, is_waiting_for_more
from dicecam.table.roll import Aside
from dicecam.table.state import ORDER_SEAT, Play

Reason = Callable[[Hand, Play, Sequence[Play]], Offer | None]


def asked_for(hand: Hand, play: Play, plays: Sequence[Play]) -> Offer | None:
    """A rethrow, a follow-up that was tapped, an explosion or the rest of a pool."""
    roll = play.roll
    if offer := (rethrows.follow_up if roll.asked_follow_up else rethrows.replacing)(hand, play):
        return offer
    return fill(hand, play, hand.allowed_in(play), plays) if roll.dice and roll.verdict.asked else None


def owners_own(hand: Hand, play: Play, plays: Sequence[Play]) -> Offer | None:
    """Their owner's open roll or declaration. Dice that are nobody's go with them if there is room."""
    if not (is_waiting_for_more(hand, play) and (own := hand.owned_in(play))):
        return None
    together = fill(hand, play, hand.allowed_in(play), plays)
    return together if together and together.is_sound else fill(hand, play, own, plays)


def oldest_with_a_place(hand: Hand, play: Play, plays: Sequence[Play]) -> Offer | None:
    return fill(hand, play, hand.allowed_in(play), plays) if is_waiting_for_more(hand, play) else None


def thrown_afresh(hand: Hand, play: Play, plays: Sequence[Play]) -> Offer | None:
    """A declared roll with no verdict, or the dice of a verdict that the game lets be thrown again."""
    return rethrows.afresh(hand, play) or rethrows.follow_up(hand, play)


def late(hand: Hand, play: Play, plays: Sequence[Play]) -> Offer | None:
    """A verdict that they were meant to be part of."""
    roll, dice = play.roll, hand.allowed_in(play)
    real = [die for die in dice if not hand.is_stray(roll, die)]
    if not (real and roll.dice and roll.is_complete and roll.audience == hand.audience):
        return None
    longer = hand.put_in(roll, dice)
    if roll.is_order:
        return Offer(play, longer, dice) if play.takes_latecomers and _are_latecomers(hand, play) else None
    owners = {hand.owner_in(roll, die) for die in real} - {None}
    is_beside_it = hand.change and any(die.tray == hand.change.tray.id for die in roll.counted)
    if not is_beside_it or hand.lifted_from(roll) or len(owners) > 1:
        return None
    if not hand.is_straggling(play):
        # A white die makes an attack of black and red ones.
        names_it = len(real) == 1 and longer.is_complete and longer.verdict.kind != roll.verdict.kind
        is_wanted = names_it and play.takes_latecomers and not hand.is_whole_roll(roll.declaration, real)
        return Offer(play, longer, dice) if is_wanted else None
    if not roll.declaration.pool:
        is_apart = longer.verdict.state is State.IMPOSSIBLE and hand.is_whole_roll(roll.declaration, real)
        return None if is_apart else Offer(play, longer, dice)
    is_alike = {die.reading.shape for die in real} <= {die.reading.shape for die in roll.dice}
    if not is_alike or hand.is_whole_roll(roll.declaration, real):
        return None
    extra = (Aside(die.reading, "is extra and was not counted") for die in real)
    return Offer(play, replace(roll, aside=(*roll.aside, *extra)), dice)


_OPEN_ROLL_REASONS: tuple[Reason, ...] = (asked_for, owners_own, oldest_with_a_place, thrown_afresh)


def best_offer(hand: Hand, plays: Sequence[Play], new_roll: Callable[[], Offer | None]) -> Offer | None:
    """The first offer, unless it cannot take all the dice and they are just what another roll wants."""
    # A person's tap says more than an open order, a secret die is likelier to be for a secret roll,
    # and a roll that can do without the dice comes after those that cannot.
    plays = sorted(plays, key=lambda play: play.seat == ORDER_SEAT)

    def rank(play: Play) -> tuple[bool, bool]:
        return not hand.may_alter(play.roll), play.roll.needs_no_more

    ranks = (list(some) for _, some in groupby(sorted(plays, key=rank), rank))
    offers = (offer for some in ranks for offer in _offers(hand, some, plays, _OPEN_ROLL_REASONS))
    first = next(offers, None)
    if first is None:
        return next(_offers(hand, plays[::-1], plays, [late]), None) or new_roll()

    def takes_all(offer: Offer) -> bool:
        return offer.is_sound and all(die in offer.dice for die in hand.real)

    if takes_all(first):
        return first
    whole = next((offer for offer in offers if takes_all(offer) and offer.roll.is_complete), None)
    if whole is None and first.play.roll.dice and (new := new_roll()) and takes_all(new):
        # Any dice make a plain sum, so that says nothing.
        is_telling = any(new.roll.verdict.sides) or bool(new.roll.declaration.pool)
        return new if new.roll.is_complete and is_telling else first
    return whole or first


def _offers(
    hand: Hand, tried: Sequence[Play], plays: Sequence[Play], reasons: Sequence[Reason]
) -> Iterator[Offer]:
    return (offer for reason in reasons for play in tried if (offer := reason(hand, play, plays)))


def _are_latecomers(hand: Hand, play: Play) -> bool:
    """Whether each die is like the order's, and is that of a player who has no place in it yet.

    The GM can always use another place, so only a straggler of theirs is taken for one.
    """
    roll = play.roll
    longer = hand.put_in(roll, hand.real)
    new, placed = longer.dice[len(roll.dice) :], {die.owner_id for die in roll.counted}
    shapes = {die.reading.shape for die in roll.counted}
    # Where the places go by colour alone, a new colour is a new player.
    are_new = all(
        (die.owner_id not in placed - {None} and (die.owner_id or None in placed))
        or (die.group == GM and hand.is_straggling(play))
        for die in new
    )
    fits = longer.verdict.state is not State.IMPOSSIBLE
    return are_new and fits and all(die.reading.shape in shapes for die in new)
