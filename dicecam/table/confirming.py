"""Somebody has said that dice were thrown, which the camera could not tell from being moved."""

from dataclasses import replace

from dicecam.dice import Doubt
from dicecam.rules import State
from dicecam.table import mat, regrouping
from dicecam.table.arrivals import following_rolls
from dicecam.table.dealing import best_offer
from dicecam.table.hands import NEW_PICTURE, Hand
from dicecam.table.landing import land, take_dice
from dicecam.table.roll import PoolDie, Roll
from dicecam.table.state import Play
from dicecam.table.step import Step
from dicecam.table.trays import MatChange, Tray


def settle(step: Step, roll: Roll) -> Step | None:
    """Takes a corrected roll. None unless the correction settles the last of such dice."""
    play = step.state.play(roll.id)
    if not play or roll.undone or not _has_unthrown(play.roll) or _has_unthrown(roll):
        return None
    if roll.verdict.state is State.IMPOSSIBLE:
        return _pass_on_latest(step, roll)
    if play.declarer is None and not roll.earlier and all(map(_was_asked_about, roll.dice)):
        return _deal_again(step, play, roll)
    return None


def _has_unthrown(roll: Roll) -> bool:
    return any(die.may_be_unthrown for die in roll.dice)


def _was_asked_about(die: PoolDie) -> bool:
    return die.seen is not None and die.seen.doubt is Doubt.MAYBE_MOVED and die.picture is not None


def _pass_on_latest(step: Step, roll: Roll) -> Step | None:
    """A declared roll took these in case the others were only moved, so they are the next roll's."""
    latest = [die for die in roll.dice if die.throw == roll.dice[-1].throw and not _was_asked_about(die)]
    if not (0 < len(latest) < len(roll.dice) and roll.without(*latest).is_complete):
        return None
    return regrouping.split(step, roll, latest, may_be_awaited=True)


def _deal_again(step: Step, play: Play, roll: Roll) -> Step | None:
    """The dice now reach the verdicts that were kept from them. They never fill a later declaration."""
    assert roll.mat and roll.time_s is not None
    tray = Tray(roll.dice[0].tray or "")
    change = MatChange(tray, roll.time_s, roll.mat, roll.pictures[0], {}, {})
    dice = tuple(replace(die, picture=NEW_PICTURE, came_from=roll.id) for die in roll.dice)
    hand = Hand(dice, roll.audience, step.state.players, step.moment.clock_s, change)
    step = mat.lift(step, tray.id, {die.track for die in dice})
    earlier = (
        it for it in step.state.plays if it.touched < play.touched and it.roll.audience == roll.audience
    )
    verdicts = [it for it in earlier if not (it.is_open or it.roll.undone)]
    offer = best_offer(hand, [*verdicts, *following_rolls(step, hand, verdicts)], lambda: None)
    if offer and len(offer.dice) == len(dice):
        if offer.play.roll.dice:
            step = step.drop(play).publish(replace(roll, undone=True, joined_to=offer.roll.id))
            step = land(step, offer.play, offer.roll, hand)
            return replace(step, pictures=tuple(replace(it, copy_of=(roll.id, 0)) for it in step.pictures))
        kept = {
            name: getattr(roll, name) for name in ("id", "number", "at", "revision", "pictures", "time_s")
        }
        pictured = (replace(die, picture=0, came_from=None) for die in offer.roll.dice)
        roll = replace(offer.roll.updated(*pictured), shown=roll.shown, **kept)
    is_latest = roll.id == step.state.latest
    return take_dice(step, replace(play, roll=roll), is_new=True) if is_latest else step.publish(roll)
