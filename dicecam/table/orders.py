"""A turn order is one roll of the whole table, which collects each player's die as it comes."""

from dataclasses import replace

from dicecam.table import regrouping
from dicecam.table.hands import Hand
from dicecam.table.landing import land
from dicecam.table.owning import is_gm, signed, tied_to
from dicecam.table.places import Offer
from dicecam.table.players import anybody_called
from dicecam.table.roll import Roll
from dicecam.table.state import ORDER_SEAT, Play
from dicecam.table.step import Step

_FEWEST_FOR_INITIATIVE = 3
"""Two players' d20s at once are more often two rolls."""


def inferred(step: Step, hand: Hand, alone: Roll) -> Offer | None:
    """One d20 from each of several players, when no order is running. `alone` is the hand as a plain roll."""
    state = step.state
    is_running = state.turn_order or any(_is_order(play) and play.roll.held for play in state.plays)
    if state.initiative is None or is_running or not (owners := _d20_owners(alone, hand)):
        return None
    if len(owners) + len(_just_thrown(step, hand, owners)) < _FEWEST_FOR_INITIATIVE:
        return None
    play = Play(step.blank(state.initiative))
    return Offer(play, hand.put_in(play.roll, hand.dice), hand.dice)


def accept(step: Step, offer: Offer, hand: Hand) -> Step | None:
    """Lands an offer that begins or asks for a place in an order. None for any other."""
    play, declaration = offer.play, offer.roll.declaration
    if play.roll.dice or not declaration.is_order:
        return None
    if declaration.who:
        return _enter(step.drop(play), offer, hand)
    if play.declarer is not None or declaration != step.state.initiative:
        return None
    earlier = _just_thrown(step, hand, {die.owner_id for die in offer.roll.counted})
    step = land(step, play, offer.roll, hand)
    for each in earlier:
        order = step.state.play(play.roll.id)
        assert order
        step = regrouping.join(step, next((it for it in step.rolls if it.id == each.id), each), order.roll)
    return step


def _enter(step: Step, offer: Offer, hand: Hand) -> Step:
    """The die of a player who asked for a place. One who has a place already begins the next order."""
    ticket = offer.play.roll
    player = anybody_called(ticket.declaration.who or "", hand.players)
    dice = [signed(die, player) for die in offer.dice]
    running = step.state.turn_order
    for play in filter(_is_order, reversed(step.state.plays)):
        is_current = play.is_open or play.roll.held or (running and running.roll == play.roll.id)
        is_placed = not player.gm and any(die.owner_id == player.id for die in play.roll.counted)
        is_awaited = play.is_open and (not is_placed or play.roll.verdict.asked)
        if is_current and (is_awaited or not is_placed) and hand.fits(play.roll, dice):
            return land(step, play, hand.put_in(play.roll, dice), hand)
    declaration = ticket.declaration.model_copy(update={"who": None})
    # The tap asked only for a place, so undoing this order leaves no declaration of one waiting.
    play = Play(
        replace(ticket, declaration=declaration, declaration_id=None, asker=None, player=None), ORDER_SEAT
    )
    step = step.close(lambda other: _is_order(other) and not step.state.has_order_of(other.roll))
    return land(step, play, hand.put_in(play.roll, dice), hand)


def _is_order(play: Play) -> bool:
    return play.seat == ORDER_SEAT and not play.roll.undone


def _d20_owners(roll: Roll, hand: Hand) -> set[str | None]:
    """Empty unless it is an undeclared roll of d20s: one for each of their owners, or more for the GM."""
    owners = [
        tied_to(roll, die, hand.players) if die.reading.shape == "d20" else None
        for die in roll.counted
        if not die.may_be_unthrown
    ]
    is_plain = not (roll.declaration.is_declared or roll.is_everybodys)
    is_one_each = all(it and (owners.count(it) == 1 or is_gm(it, hand.players)) for it in owners)
    return set(owners) if is_plain and is_one_each else set()


def _just_thrown(step: Step, hand: Hand, owners: set[str | None]) -> list[Roll]:
    """Other players' lone d20s, for which these dice would be stragglers."""
    recent = (play.roll for play in step.state.plays if hand.is_straggling(play) and not play.roll.undone)
    return [
        roll
        for roll in recent
        if roll.audience == hand.audience and _d20_owners(roll, hand) and roll.player not in owners
    ]
