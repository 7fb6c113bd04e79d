"""The evidence for step 4: what says that an arrival is scenery, or is a thing that has gone."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dicecam.dice import FACES, is_same_kind
from dicecam.tracking.account import MOMENT_S, PATIENCE_S, REST_S, Thing
from dicecam.tracking.appearance import are_posed_alike
from dicecam.tracking.shots import SAME_PLACE, are_one_thing, distance, width_of
from dicecam.tracking.weights import Signs

_SAME_HUE, _SAME_BRIGHTNESS = 0.1, 0.4
"""Differences of logarithms."""
_FAR = 5
"""In die widths."""


@dataclass(frozen=True)
class Rest:
    """What has changed since the last one."""

    arrivals: Sequence[Thing]
    absent: Sequence[Thing]
    """An arrival that a hand has taken or hidden is among these too."""
    lying: int
    """How many dice have stayed. Whoever picks dice up mostly takes them all."""
    flight_s: float
    """For how long things were seen to move by themselves."""
    die_width: float | None
    handled: Container[Thing] = ()
    """The arrivals at whose places a hand has lately been."""

    @cached_property
    def dice(self) -> list[Thing]:
        return [it for it in self.arrivals if it.is_die]

    @cached_property
    def left(self) -> list[Thing]:
        return [it for it in self.absent if it.is_die and not (it.is_touched or it.is_out_of_reach)]

    @cached_property
    def taken(self) -> int:
        """Dice that are gathered up are seldom put back."""
        return sum(it.by_hand for it in self.left)

    @cached_property
    def added(self) -> int:
        """How many dice came besides one for each that left. 0 unless each of those has its like here."""
        have_likes = all(any(_are_alike(old, new) for new in self.dice) for old in self.left)
        return (len(self.dice) - len(self.left)) * have_likes

    @cached_property
    def strangers(self) -> int:
        """How many dice show a face that no absent one had. Whoever tidies dice turns few over."""
        faces = Counter(it.reading.face for it in self.dice) - Counter(it.reading.face for it in self.absent)
        return faces.total()

    @cached_property
    def began_s(self) -> float:
        return min(it.since_s for it in self.dice or self.arrivals) - self.flight_s


def signs_of_scenery(thing: Thing, rest: Rest) -> Signs:
    """What says that it was there all along, or is no die."""
    others = [it for it in rest.dice if it is not thing and not it.is_in_mat]
    thing = _as_best_seen(thing, others)
    trail, reading = thing.trail, thing.reading
    usual = width_of(others[0].box) if others else rest.die_width or width_of(thing.box)
    came_along = any(
        thing.since_s - it.trail.began_s > -MOMENT_S and thing.since_s < it.since_s + 2 * MOMENT_S
        for it in others
    )
    is_carried = thing.came_into_view and not thing.has_rolled
    # Under a swinging camera, dice that lie still may seem to roll from their old places.
    came_along &= not is_carried or any(it.has_rolled and not it.trail.sources for it in others)
    return {
        "scenery": 1,
        "in mat": thing.is_in_mat,
        "camera carried": is_carried and not came_along,
        "carried, at a hand": is_carried and not came_along and thing in rest.handled,
        "unspotted": 1 - trail.score,
        "unread": not thing.may_be_die,
        "solid, and unread": (not thing.may_be_die) * trail.score**4,
        "faint and doubted": (not thing.is_die) * (1 - reading.confidence) * (1 - trail.score),
        "doubted": (not thing.is_die) * (1 - reading.confidence),
        "odd size": min(max(abs(math.log(width_of(thing.box) / usual)) - 0.4, 0), 1),
        "flown": min(trail.flown, 3) / 3 * trail.score,
        "slid by a hand": min(trail.pushed, 2) / 2 * (not (thing.has_rolled or came_along or reading.sure)),
        "in a flight": min(rest.flight_s / MOMENT_S, 1) * (came_along or not others),
        "came along": came_along,
        "before the dice": (not thing.is_die) * min(max(rest.began_s - thing.since_s, 0) / MOMENT_S, 1),
        "doubted, and put down": not (thing.is_die or thing.has_rolled or came_along or rest.flight_s),
        "solid, and came along": came_along * trail.score**4,
        "gone, and doubtful": (not thing.is_in_place) * (1 - reading.confidence),
    }


def _as_best_seen(thing: Thing, others: Sequence[Thing]) -> Thing:
    """A blur that has become a clear die in the same place was that die."""
    later = (it for it in others if it.number > thing.number and are_one_thing(it.box, thing.box))
    clear = next((it for it in later if it.reading.sure and not it.has_rolled), None)
    if clear is None or thing.reading.sure:
        return thing
    trail = replace(thing.trail, score=max(thing.trail.score, clear.trail.score))
    return replace(thing, reading=clear.reading, trail=trail)


def signs_of_a_pair(old: Thing, new: Thing, rest: Rest) -> Signs:
    """What speaks for or against their being one thing. Some signs weigh differently in each story."""
    apart, trail = distance(old.box, new.box), new.trail
    are_read, has_same_face = old.reading.sure and new.reading.sure, show_one_face(old, new)
    is_posed_alike, is_linked = are_posed_alike(old.face, new.face), old.number in trail.sources
    away_s = min(max(new.since_s - old.seen_at - MOMENT_S, 0), 2 * PATIENCE_S)
    story = _story(old, new, rest)
    by_story = {
        "at all": 1,
        "distance": math.log1p(apart),
        "same face": has_same_face * math.log(len(FACES[old.reading.shape]), 6),
        "other face": are_read and not has_same_face,
        "flown": min(trail.flown, 4) / 2,
        "flight": min(max(rest.flight_s / REST_S - 1, 0), 3),
        "time away": math.log1p(away_s),
        "others taken": math.log(max(rest.taken, 1)),
        "others stayed": rest.lying > 0,
        "among strangers": math.log1p(rest.strangers) * (len(rest.dice) > 1),
    }
    could_be_knocked = len(rest.dice) > len(rest.left) - rest.taken
    return {f"{story}: {name}": sign for name, sign in by_story.items()} | {
        "other thing": not ((old.is_die and new.is_die) or is_linked or are_one_thing(old.box, new.box)),
        "was doubtful": (1 - old.reading.confidence) * (apart > SAME_PLACE and not is_linked),
        "other kind": not _are_alike(old, new),
        "tint apart": min(_tints_apart(old, new), 3),
        "same pose": is_posed_alike and has_same_face,
        "both in view": new.since_s < old.seen_at and apart > SAME_PLACE,
        "linked": is_linked * math.exp(-trail.leap),
        "found in the mat": new.is_in_mat or (new.came_into_view and not new.has_rolled),
        "knocked by nothing": story == "knocked"
        and rest.flight_s > MOMENT_S
        and trail.flown > 1
        and not (could_be_knocked or is_posed_alike or (is_linked and has_same_face)),
        "hit long after": (story == "hit") * math.log1p(max(rest.began_s - old.seen_at - 2 * MOMENT_S, 0)),
        "seen bare before": story == "with others" and old.bare_at < rest.began_s,
        "turned over slowly": (story == "set down" and not has_same_face) * math.log1p(away_s),
    }


def _story(old: Thing, new: Thing, rest: Rest) -> str:
    """How it would have got there."""
    is_linked = old.number in new.trail.sources
    if not old.by_hand:
        return "knocked"
    if distance(old.box, new.box) < SAME_PLACE and (
        is_linked or (old.bare_at == math.inf and not new.has_rolled)
    ):
        return "hidden"
    if is_linked and new.trail.flown < max(new.trail.pushed, 1) and rest.added <= 0:
        return "pushed"
    others = [it for it in rest.dice if it is not new]
    if (
        not new.has_rolled
        and others
        and all(it.has_rolled and distance(it.box, new.box) > _FAR for it in others)
    ):
        return "apart"  # One player tidies while another throws.
    if rest.added > 0 and old.bare_at > rest.began_s:
        return "hit"  # The hand that covered it had only thrown other dice.
    if rest.strangers and len(rest.dice) > 1:
        return "with others"
    return "dropped" if new.has_rolled or rest.flight_s > MOMENT_S / 2 or rest.added > 0 else "set down"


def show_one_face(first: Thing, second: Thing) -> bool:
    one, other = first.reading, second.reading
    return one.face is not None and (one.shape, one.face) == (other.shape, other.face)


def _are_alike(old: Thing, new: Thing) -> bool:
    """A colour between two names may be given either, so the same tint is enough."""
    if new.is_die and new.has_rolled and not old.may_be_die:
        return False  # A die may roll to where something else was.
    if are_one_thing(old.box, new.box) and not (old.reading.sure and new.reading.sure):
        return True
    if not (old.is_die and new.is_die):
        return not (old.reading.sure or new.reading.sure)
    return is_same_kind(old.reading, new.reading) or (
        old.reading.shape == new.reading.shape and _tints_apart(old, new) < 1
    )


def _tints_apart(old: Thing, new: Thing) -> float:
    """Under 1 is as one die differs from place to place."""
    if not (old.tint.size and new.tint.size):
        return 1
    apart = old.tint - new.tint
    return float(max(apart.std() / _SAME_HUE, abs(apart.mean()) / _SAME_BRIGHTNESS))
