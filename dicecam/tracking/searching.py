"""Where and when to seek dice. The finder is the main cost, so it runs only where something has changed."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from dicecam.dice import Box
from dicecam.picture import Picture
from dicecam.tracking.scene import Scene
from dicecam.tracking.shots import Mask, are_one_thing, blobs, centre_of, grow, width_of
from dicecam.tracking.tracks import Track

Find = Callable[[Picture, Box], dict[Box, bool]]
"""What looks at all like a die in a region, and whether it is likely to be one."""

FEWEST_PIXELS = 6
"""Of the thumbnail."""
_SEARCH_FLYING_EVERY_S = 0.12
_SWEEP_EVERY_S = 0.5
_SIZES_OF_A_DIE = (0.75, 1.5)
_FIST = 2.2
"""The least width of a fist, in dice."""


class Searcher:
    def __init__(self, scene: Scene, find: Find) -> None:
        self._scene, self._find = scene, find
        self.searched_at = self._swept_at = -math.inf

    def worth_searching(self, restless: Mask, is_urgent: bool) -> Mask:
        scene, now = self._scene, self._scene.shot.time_s
        changed = scene.unsearched & ~restless
        moving = grow(scene.motion, 1)
        if now - self._swept_at >= _SWEEP_EVERY_S or not (moving & changed).any():
            wanted = (changed & (scene.islands | ~moving)) | (scene.loose & (changed | ~moving))
            if np.count_nonzero(wanted) >= FEWEST_PIXELS:
                self._swept_at = now
                return wanted
        loose = (scene.loose | scene.islands) & grow(changed, 2)
        has_stopped = np.count_nonzero(loose & ~moving) > 0.2 * scene.die_pixels**2
        is_due = now - self.searched_at >= _SEARCH_FLYING_EVERY_S
        return loose if has_stopped or is_due or is_urgent else loose & False

    def search(self, wanted: Mask, tracks: Sequence[Track]) -> list[Box]:
        """The dice that have no track yet."""
        scene, shot = self._scene, self._scene.shot
        if np.count_nonzero(wanted) < FEWEST_PIXELS:
            return []
        region = shot.around([shot.box_of(*cv2.boundingRect(wanted.view(np.uint8)))], scene.die_width / 2)
        found = [
            box
            for box, is_likely in self._find(shot.picture, region).items()
            if is_likely or _is_new_and_lone(scene, box)
            if not any(are_one_thing(box, track.box) for track in tracks if track.in_place)
        ]
        # Specks of the mat's pattern must not make a huddle of the die that lies on them.
        dice = found + [it.box for it in tracks if it.is_surely_a_die or (it.may_be_die and not it.was_there)]
        scene.unsearched = scene.unsearched & ~(shot.mask([region]) & ~scene.motion)
        self.searched_at = shot.time_s
        return [box for box in found if not (_is_huddle(box, dice) or _is_a_fist(scene, box))]


def _is_new_and_lone(scene: Scene, box: Box) -> bool:
    """A thing of a die's size that lies still, and is no part of the table, needs little else to be read."""
    shot, (least, most) = scene.shot, _SIZES_OF_A_DIE
    is_apart = not (shot.share(scene.hands, box, 0.3) or shot.share(scene.motion, box))
    return is_apart and least < width_of(box) / scene.die_width < most and shot.share(scene.loose, box) > 0.3


def _is_a_fist(scene: Scene, box: Box) -> bool:
    """Whether what the finder took for a very large die is part of a hand that reaches in."""
    shot = scene.shot
    is_large = width_of(box) > max(_FIST * scene.die_width, min(shot.width, shot.height) / 4)
    return is_large and shot.share(scene.hands & ~scene.islands, box) > 0.3


def _is_huddle(box: Box, others: list[Box]) -> bool:
    """The finder can take several dice, or a tray with a hand in it, for one large die."""
    smaller = (centre_of(it) for it in others if width_of(it) < 0.6 * width_of(box))
    return sum(box[0] < x < box[2] and box[1] < y < box[3] for x, y in smaller) > 1


def find_strays(scene: Scene, dice: list[Box], die_width: float, uncovered: Sequence[Box] = ()) -> list[Box]:
    """Compact things that lie apart and were not taken for dice.

    What a hand has left counts only beside the dice that it has `uncovered`.
    """
    shot = scene.shot
    if not scene.loose.any():
        return []
    labels, stats = blobs(grow(scene.loose, 1))
    ghosts = scene.backdrop.ghosts(shot, scene.loose)
    left_by_hand = scene.hand_was_last & ~shot.mask(uncovered, 3)
    not_strays = set(labels[shot.mask(dice, 0.3) | left_by_hand | scene.motion | ghosts].tolist())
    boxes = [
        # The thumbnail's blur and the growing above each add a pixel all round.
        shot.box_of(left + 2, top + 2, width - 4, height - 4)
        for label, (left, top, width, height, area) in enumerate(stats.tolist())
        if label and label not in not_strays
        if min(width, height) > max(6, 0.65 * max(width, height)) and area > 0.6 * width * height
    ]
    return [box for box in boxes if shot.clearance(box) > 0.3 and width_of(box) < 1.8 * die_width]
