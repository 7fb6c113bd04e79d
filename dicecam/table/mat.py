"""What becomes of a roll's dice once they have landed: they are lifted, knocked, turned and read again."""

from collections.abc import Container, Sequence
from dataclasses import replace

from dicecam.dice import Move, Reading, is_same_kind
from dicecam.rules import State
from dicecam.table import striking
from dicecam.table.hands import NEW_PICTURE, Hand
from dicecam.table.landing import land
from dicecam.table.owning import claim
from dicecam.table.roll import UNTRACKED, Aside, PoolDie, Roll
from dicecam.table.state import Play
from dicecam.table.step import Step
from dicecam.table.trays import MatChange

_TOPPLE_S = 1.5
"""For this long after a verdict, a die that turns over by itself had not finished rolling."""


def lose_sight(step: Step, tray: str) -> Step:
    for play in step.state.plays:
        lost = (replace(die, track=UNTRACKED) for die in play.roll.dice if die.track and die.tray == tray)
        settled = None if play.settled and play.settled.tray == tray else play.settled
        step = step.move(replace(play, roll=play.roll.updated(*lost), settled=settled))
    return step


def lift(step: Step, tray: str, tracks: Container[int | None]) -> Step:
    """These dice have been thrown again, so they no longer lie there for their earlier rolls."""
    for play in step.state.plays:
        left = (
            replace(die, track=None) for die in play.roll.dice if die.tray == tray and die.track in tracks
        )
        step = step.move(replace(play, roll=play.roll.updated(*left)))
    return step


def follow_dice(step: Step, change: MatChange) -> Step:
    """Each play learns which of its dice still lie in this tray."""
    for play in step.state.plays:
        known = {
            die.track for each in step.state.plays for die in each.roll.dice if die.tray == change.tray.id
        }
        strangers = {
            it: die for it, die in change.lying.items() if it not in known and it not in change.thrown
        }
        lost = [
            die
            for die in play.roll.dice
            if die.tray == change.tray.id and die.track and die.track not in change.lying
        ]
        roll = play.roll.updated(*(replace(die, track=_found_again(die, strangers)) for die in lost))
        step = step.move(replace(play, roll=roll))
        lifted = [roll.die(die.id) for die in lost if roll.die(die.id).track is None]
        if unreal := [die for die in lost if die.track in change.withdrawn and not (die.seen or roll.undone)]:
            rest = claim(roll.without(*unreal), step.state.players)
            step = step.publish(rest) if rest.dice else striking.undo(step, roll)
        elif lifted and not (roll.undone or step.state.paused):
            step = _after_lifting(step, roll, lifted)
    return step


def rerolled_in_place(step: Step, change: MatChange) -> dict[int, Reading]:
    """Dice that the rules want thrown again, and that were, without ever leaving the camera's sight."""
    wanted = (play.roll.dice[index] for play in step.state.open for index in play.roll.verdict.rethrow)
    tracks = {die.track for die in wanted if die.tray == change.tray.id}
    return {move.track: move.after for move in change.moved if move.track in tracks and move.turned}


def take_new_readings(step: Step, hand: Hand, change: MatChange) -> Step:
    moves = {move.track: move for move in change.moved}
    for play in step.state.plays:
        roll = play.roll
        for die in (die for die in roll.dice if die.tray == change.tray.id and not roll.undone):
            move = moves.get(die.track or 0)
            if move and _takes_new_reading(play, die, move, hand, change):
                is_by_a_person = move.turned and (move.by_hand or play.roll.is_in_question(die))
                roll = roll.remembering([die] * is_by_a_person).updated(read_again(die, move.after))
            elif die.track and die.track in change.reread and not die.seen:
                roll = roll.updated(read_again(die, change.reread[die.track]))
        step = step if roll == play.roll else land(step, play, roll, hand)
    return step


def read_again(die: PoolDie, reading: Reading) -> PoolDie:
    return replace(die, reading=reading, picture=NEW_PICTURE, seen=None, rethrow=False, is_claimed=False)


def _found_again(die: PoolDie, strangers: dict[int, Reading]) -> int | None:
    """After a restart, a die that nobody threw and that looks the same is the one that lay there."""
    seen = die.seen or die.reading
    for track, reading in strangers.items() if die.track == UNTRACKED else ():
        if is_same_kind(seen, reading) and (seen.face == reading.face or not seen.sure):
            del strangers[track]
            return track
    return None


def _after_lifting(step: Step, roll: Roll, lifted: Sequence[PoolDie]) -> Step:
    if roll.verdict.state is State.IMPOSSIBLE:
        # Taking a die away is how a wrong pool is put right.
        withdrawn = _withdrawn(roll, lifted)
        if len(withdrawn) == len(roll.dice):
            return striking.undo(step, roll)
        aside = (Aside(die.reading, "was taken back") for die in withdrawn if die.is_real)
        rest = replace(roll.without(*withdrawn), aside=(*roll.aside, *aside))
        return step.publish(claim(rest, step.state.players)) if withdrawn else step
    is_cleared = roll.decided and not roll.is_on_mat and not all(die.rethrow for die in lifted)
    # Whoever clears the whole mat has decided against the rethrow.
    return step.publish(roll.without_rethrows()) if is_cleared and roll.without_rethrows() != roll else step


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


def _takes_new_reading(play: Play, die: PoolDie, move: Move, hand: Hand, change: MatChange) -> bool:
    roll, is_thrown_at = play.roll, any(die.is_real for die in hand.allowed_in(play))
    if roll.is_in_question(die):
        return hand.may_alter(roll) and (move.turned or (move.after.sure and not die.rethrow))
    may_have_turned = move.turned or (is_thrown_at and move.before.sure and not move.after.sure)
    if move.lifted or not may_have_turned or not hand.may_alter(roll):
        return False
    if not roll.decided:
        return True
    toppled = roll.time_s is not None and 0 <= change.time_s - roll.time_s < _TOPPLE_S
    return hand.is_straggling(play) and not move.by_hand and (is_thrown_at or toppled)
