"""A roll takes dice, and the rolls that this leaves behind are closed."""

from dataclasses import replace

from dicecam.table.hands import NEW_PICTURE, Hand
from dicecam.table.owning import claim
from dicecam.table.roll import Roll
from dicecam.table.state import ORDER_SEAT, Play, Settled
from dicecam.table.step import NewPicture, Step


def land(step: Step, play: Play, roll: Roll, hand: Hand) -> Step:
    """Announces the roll as this hand has changed it. Its first verdict starts the time for stragglers."""
    settled = play.settled if roll.is_complete else None
    if change := hand.change:
        if NewPicture(roll.id, len(roll.pictures) - 1) not in step.pictures:
            step = step.keeping(NewPicture(roll.id, len(roll.pictures)))
            roll = replace(roll, pictures=(*roll.pictures, change.picture_size))
        pictured = (
            replace(die, picture=len(roll.pictures) - 1) for die in roll.dice if die.picture == NEW_PICTURE
        )
        roll = replace(roll.updated(*pictured), time_s=change.time_s, mat=change.mat)
        if roll.is_complete and not (play.roll.dice and play.roll.is_complete):
            settled = Settled(change.tray.id, change.time_s, hand.clock_s)
    landed = replace(play, roll=claim(roll, hand.players), touched=step.state.revision + 1, settled=settled)
    return take_dice(step, landed, is_new=not play.roll.dice)


def take_dice(step: Step, play: Play, is_new: bool) -> Step:
    step = step.move(play).setting(latest=play.roll.id)
    # Outside a hold, a secret roll must not show in what becomes of the public ones.
    is_public = step.state.holding or not (play.roll.held or step.audience != play.roll.audience)
    others = [it for it in step.state.plays if it.roll.dice and it != play and (is_public or it.roll.held)]
    # A roll in doubt may be a miscounted follow-up, which can still be thrown properly.
    others = [it for it in others if it.roll.doubt or not play.roll.doubt]
    others = [] if all(die.may_be_unthrown for die in play.roll.dice) else others
    step = step.close(lambda other: other in others and _is_left_behind(other, play, is_new, step))
    for other in (it for it in others if is_new and it.seat == ORDER_SEAT and step.state.play(it.roll.id)):
        # An order that was called for collects until the next one. Any other ends with the next roll.
        if not other.is_open and (other.declarer is None or play.seat == ORDER_SEAT):
            step = step.move(replace(other, takes_latecomers=False))
    if play.roll.is_order:
        # Whoever asked for a place has one now.
        placed = {die.owner_id for die in play.roll.counted} - {None}
        step = step.close(
            lambda it: not it.roll.dice and it.roll.declaration.is_order and it.declarer in placed
        )
    return replace(step, dealt=(*step.dealt, play.roll.id)).publish(play.roll)


def _is_left_behind(other: Play, play: Play, is_new: bool, step: Step) -> bool:
    is_same_player = play.roll.player is not None and other.roll.player == play.roll.player
    is_same_person = is_same_player or other.seat == play.seat
    if other.roll.verdict.certain and not other.roll.undone:
        is_later = not play.roll.number or play.roll.number > other.roll.number
        return (is_new and is_same_person) or (is_later and play.roll.decided)
    if not is_new or other.is_declared:
        return False
    if other.seat == ORDER_SEAT:
        is_in_use = other.is_open or other.roll.held
        return is_same_person if is_in_use else not step.state.has_order_of(other.roll)
    # Dice that are nobody's pass from hand to hand, so their next throw ends whatever they last did.
    return is_same_person or (not other.is_open and not (other.roll.roller or play.roll.roller))
