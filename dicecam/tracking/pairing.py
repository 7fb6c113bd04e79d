"""Which of the dice that have just landed are old ones that were knocked, pushed or put down again."""

import itertools
from collections.abc import Sequence

from dicecam.tracking.following import SAME_PLACE
from dicecam.tracking.shots import distance
from dicecam.tracking.throw import is_same_kind
from dicecam.tracking.tracks import TOUCHED, Phase, Track

_TUMBLED_S = 0.4


def pair_off(away: Sequence[Track], landed: Sequence[Track], none_stayed: bool) -> dict[Track, Track]:
    """For each old die that is not in its place, the landed die that it has become, if any."""
    placed = 2 * sum(track.placed for track in landed) > len(landed)

    def could_be(old: Track, new: Track) -> bool:
        if is_unmoved(old, new):
            return True
        hidden = old.phase is Phase.KNOWN and old.hand > TOUCHED
        not_thrown = placed or new.was_there or not (old.lifted or hidden)
        return old.is_die and new.is_die and not_thrown and is_same_kind(old.reading, new.reading)

    def unlikeliness(pair: tuple[Track, Track]) -> tuple[bool, bool, float]:
        old, new = pair
        return not is_unmoved(old, new), old.reading.face != new.reading.face, distance(old.box, new.box)

    pairs: dict[Track, Track] = {}
    for old, new in sorted(itertools.product(away, landed), key=unlikeliness):
        if old not in pairs and new not in pairs.values() and could_be(old, new):
            pairs[old] = new
    new_dice = sum(track.is_die and track not in pairs.values() for track in landed)
    return {} if none_stayed and _were_scattered(pairs, new_dice) else pairs


def is_unmoved(old: Track, new: Track) -> bool:
    has_left = old.phase is Phase.GONE or (old.vacated and old.lifted) or old.tumbled_s >= _TUMBLED_S
    return distance(old.box, new.box) < SAME_PLACE / 2 and (not has_left or new.was_there)


def _were_scattered(pairs: dict[Track, Track], new_dice: int) -> bool:
    """More dice rolled than new ones could have knocked: a popper threw them, or the stream skipped."""
    rolled = sum(
        not (old.handled or new.was_there or new.placed)
        and (
            old.tumbled_s >= _TUMBLED_S
            or (old.reading.face != new.reading.face and distance(old.box, new.box) > 1)
        )
        for old, new in pairs.items()
    )
    return rolled > max(new_dice, len(pairs) / 2)
