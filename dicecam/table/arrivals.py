"""Dice arrive, thrown or typed, and are dealt until none is left."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, State
from dicecam.table import mat, orders, rethrows
from dicecam.table.dealing import best_offer
from dicecam.table.hands import NEW_PICTURE, Hand
from dicecam.table.landing import land
from dicecam.table.owning import claim, signed, tied_to
from dicecam.table.places import Offer, fill
from dicecam.table.players import GM_ID, anybody_called, with_id
from dicecam.table.roll import Aside, PoolDie, Roll
from dicecam.table.state import CONSOLE_SEAT, Play
from dicecam.table.step import Step
from dicecam.table.trays import MatChange


def thrown(step: Step, change: MatChange) -> Step:
    step, tray = mat.follow_dice(step, change), change.tray
    if step.state.paused:
        return _set_aside(
            step, [PoolDie(it, track=track) for track, it in change.thrown.items()], "was thrown in a pause"
        )
    rerolled = mat.rerolled_in_place(step, change)
    step = mat.lift(step, tray.id, rerolled)
    owner = with_id(tray.owner or (GM_ID if tray.secret else None), step.state.players)
    dice = (
        signed(PoolDie(reading, number, picture=NEW_PICTURE, tray=tray.id, track=track), owner)
        for number, (track, reading) in enumerate({**change.thrown, **rerolled}.items(), 1)
    )
    hand = Hand(tuple(dice), step.audience, step.state.players, step.moment.clock_s, change)
    step = mat.take_new_readings(step, hand, change)
    if hand.real and not hand.was_surely_thrown and all(die.reading.face is None for die in hand.real):
        return _set_aside(step, hand.dice, "may have been moved, and was not counted")
    return _deal(step, hand)


def typed(step: Step, readings: Sequence[Reading], who: str | None, into: str | None) -> Step:
    if not readings:
        raise DicecamError("Type at least one die")
    state = step.state
    owner = anybody_called(who, state.players) if who else None
    dice = (signed(PoolDie(reading, number), owner) for number, reading in enumerate(readings, 1))
    hand = Hand(tuple(dice), step.audience, state.players, step.moment.clock_s)
    dealt = _deal(step, hand, into)
    rolls = [roll for roll in dealt.rolls if roll.id in dealt.dealt]
    if not rolls:
        raise DicecamError("; ".join(aside.words for _, aside in dealt.aside))
    if wrong := next((roll for roll in rolls if roll.verdict.state is State.IMPOSSIBLE), None):
        raise DicecamError(wrong.verdict.headline)
    own = state.play(into) if into else state.latest_open(owner.id if owner else CONSOLE_SEAT)
    # Dice that fit no declaration and make no roll by themselves are a slip of the keys.
    if own and own.is_declared and (into or not rolls[0].is_complete) and not state.play(rolls[0].id):
        refusal = hand.put_in(own.roll, hand.dice).verdict
        if refusal.state is State.IMPOSSIBLE:
            raise DicecamError(refusal.headline)
    return dealt


def _deal(step: Step, hand: Hand, only_into: str | None = None) -> Step:
    declaration, taken = step.state.standing, set[str]()
    while hand.real:
        plays = [it for it in step.state.plays if not it.roll.undone and only_into in (None, it.roll.id)]
        plays = [it for it in plays if hand.was_surely_thrown or it.is_open]
        plays = [*(it for it in plays if it.roll.id not in taken), *following_rolls(step, hand, plays)]
        offer = best_offer(hand, plays, partial(_new_roll, step, hand, declaration))
        if offer is None:
            break
        step = orders.accept(step, offer, hand) or land(step, offer.play, offer.roll, hand)
        hand = hand.without(offer.dice)
        taken, only_into = {*taken, *step.dealt[-1:]}, None
        if offer.spare:
            declaration = offer.roll.declaration.undeclared(offer.roll.declaration.who)
    return _set_aside(step, hand.dice, None)


def following_rolls(step: Step, hand: Hand, plays: Sequence[Play]) -> list[Play]:
    """Rolls that a verdict calls for, such as damage, as if they had been declared."""
    following = []
    for play in reversed(plays):
        is_current = play.roll.dice and play.takes_latecomers and hand.may_alter(play.roll)
        if not is_current or _still_belong_to(play, hand):
            continue
        for each in (each for each in play.roll.follow_ups if not each.again):
            roll = step.blank(
                each.declaration,
                declaration_id=step.moment.unique,
                asker=play.roll.player,
                audience=play.roll.audience,
            )
            new = Play(claim(roll, hand.players), play.seat)
            dice = [die for die in hand.allowed_in(new) if die.is_real]
            # Too many of its dice are a question for that roll, where they would else pass for a new check.
            is_alike = dice and all(hand.fits(new.roll, [die]) for die in dice)
            if hand.fits(new.roll, dice) or (is_alike and not _are_plain(step, hand)):
                following.append(new)
    return following


def _are_plain(step: Step, hand: Hand) -> bool:
    """Whether, as a new roll, the dice would only be added up."""
    verdict = hand.put_in(Roll(step.state.standing), hand.dice).verdict
    return verdict.kind == "total" and verdict.outcome is None


def _still_belong_to(play: Play, hand: Hand) -> bool:
    """Whether the dice are its own thrown again, or like dice that landed just after the rest."""
    are_alike = {die.reading.shape for die in hand.real} <= {die.reading.shape for die in play.roll.dice}
    are_late = are_alike and hand.is_straggling(play) and play.roll.is_on_mat
    return are_late or rethrows.follow_up(hand, play) is not None


def _new_roll(step: Step, hand: Hand, declaration: Declaration) -> Offer | None:
    """Where the dice are several players', it is that of the first."""
    play = Play(step.blank(declaration))
    whole = hand.put_in(play.roll, hand.dice)
    if not whole.counted:
        return None
    owners = [tied_to(whole, die, hand.players) for die in whole.dice]
    players = list(dict.fromkeys(filter(None, owners)))
    if initiative := orders.inferred(step, hand, whole):
        return initiative
    is_one_roll = len(players) < 2 or whole.is_everybodys or (bool(declaration.pool) and whole.is_complete)
    dice = [die for die, owner in zip(hand.dice, owners, strict=True) if is_one_roll or owner == players[0]]
    play = Play(replace(play.roll, doubt=_doubt(step, replace(hand, dice=tuple(dice)))))
    return fill(hand, play, dice, ()) or Offer(play, hand.put_in(play.roll, dice), dice)


def _doubt(step: Step, hand: Hand) -> str | None:
    # The question would tell the public of a secret roll.
    plays = (play for play in reversed(step.state.plays) if play.roll.audience == hand.audience)
    doubt = next(filter(None, (rethrows.miscounted(hand, play) for play in plays)), None)
    return None if doubt is None or _are_plain(step, hand) else doubt


def _set_aside(step: Step, dice: Sequence[PoolDie], reason: str | None) -> Step:
    def why(die: PoolDie) -> str:
        return reason or (
            "is of no use in these rules, and is ignored" if die.is_real else Doubt.MAYBE_NO_DIE.reason
        )

    return replace(step, aside=(*step.aside, *((die.track, Aside(die.reading, why(die))) for die in dice)))
