"""Adds to each die's own evidence what is said by the set, the other dice and the picture's edge."""

from collections.abc import Sequence

import numpy as np

from dicecam.dice import COLOURS, GO_FIRST_FACES
from dicecam.picture import Array
from dicecam.vision.constants import Constants, Signs, log_odds, weighed
from dicecam.vision.deciding import Belief, Expected, has_a_role
from dicecam.vision.detection import Detection
from dicecam.vision.kinds import KINDS
from dicecam.vision.memory.known_dice import AMONG_GO_FIRST, KnownDice
from dicecam.vision.networks import chance
from dicecam.vision.patches import CROP_SIZE, crop_square
from dicecam.vision.tilt import Stance
from dicecam.vision.weighing import Evidence

_IS_GO_FIRST = np.isin(list(KINDS), list(GO_FIRST_FACES))
_IS_FATE = np.array([name == "fate" for name in KINDS])
_IS_CUBE = np.array([kind.shape == "d6" for kind in KINDS.values()])
_IS_D12 = np.array([kind.shape == "d12" for kind in KINDS.values()])
_ONE_NUMBERING_A_COLOUR = 0.85
_FATE_DIE_UNDECLARED, _FATE_DIE_LOOKS_ALIKE = 0.1, 0.1
_AT_ODDS, _LIGHT_DECEIVES = 0.3, 0.01
_TOUCHING_THE_EDGE = 0.03
_LEAST_IN_VIEW = 0.8
_MARK_RADIUS = 0.75
"""The share of a face's patch that its mark may fill."""


def beliefs_about(
    dice: Sequence[Detection],
    stances: Sequence[Stance],
    evidence: Sequence[Evidence],
    expected: Expected,
    known: KnownDice,
    size: tuple[int, int],
    constants: Constants,
) -> list[Belief]:
    kind_weights = _kind_weights(expected)
    alone = [each.expecting(kind_weights) for each in evidence]
    numberings = np.array([each.kinds()[_IS_GO_FIRST] for each in alone])
    own_colours = [_colours(die, expected, known) for die in dice]
    names = [None if chances is None else COLOURS[chances.argmax()] for chances in own_colours]
    beliefs = []
    for index, die in enumerate(dice):
        same_colour = [other != index and name == names[index] for other, name in enumerate(names)]
        hint = _numbering_hint(numberings[same_colour], expected.numberings.get(names[index] or ""))
        if known.is_numbered_cube(die) and not expected.fate:
            hint[_IS_FATE] = _FATE_DIE_LOOKS_ALIKE
        colours = own_colours[index]
        if colours is not None and known.numberings and has_a_role(colours):
            colours = _given_numbering(colours, known.colours_carrying(numberings[index]))
        beliefs.append(
            Belief(
                box=die.box,
                own_answers=alone[index].all_answers(),
                answers=alone[index].expecting(hint).all_answers(),
                own_colours=own_colours[index],
                colours=colours,
                die_logit=die.die_logit,
                cocked=chance(weighed(signs_of_leaning(stances[index]), constants.cocked)),
                stacked=chance(weighed(signs_of_a_pile(die, size), constants.stacked)),
                cut_off=float(_is_cut_off(die, stances[index], size)),
            )
        )
    return beliefs


def signs_of_leaning(stance: Stance) -> Signs:
    return {"bias": 1.0, "tilt": log_odds(stance.cocked)}


def signs_of_a_pile(die: Detection, size: tuple[int, int]) -> Signs:
    """A pile shows around the die, so the poser knows of it only as far as the picture reaches."""
    left, top, side = crop_square(die.box)
    in_view = np.prod(np.minimum((left + side, top + side), size) - np.maximum((left, top), 0))
    own = np.prod(die.box[2:] - die.box[:2])
    seen = float(np.clip((in_view - own) / (side**2 - own), 0, 1))
    return {"bias": 1.0, "poser": seen * die.pile_logit, "unseen": 1 - seen, "crowding": die.crowding}


def _kind_weights(expected: Expected) -> Array:
    if expected.go_first:
        # Another solid must still be known for the stray that it is.
        return np.where(_IS_GO_FIRST, 3.0, np.where(_IS_D12, 0.01, 0.1))
    weights = np.where(_IS_GO_FIRST, 0.3, np.where(_IS_FATE, _FATE_DIE_UNDECLARED, 1.0))
    return np.where(_IS_CUBE, np.where(_IS_FATE, 12.0, 0.05), weights) if expected.fate else weights


def _colours(die: Detection, expected: Expected, known: KnownDice) -> Array | None:
    if not np.diff(die.crops[-1][::16, ::16]).any():
        return None
    chances = known.colours_of(die)
    if expected.go_first and has_a_role(chances):
        chances = chances * AMONG_GO_FIRST
    return np.asarray(chances / chances.sum())


def _given_numbering(colours: Array, carrying: Array) -> Array:
    """Under a yellow lamp a blue die plainly looks black. Only its numbering can then raise a question."""
    if carrying[colours.argmax()] < _AT_ODDS * carrying.max():
        colours = colours + _LIGHT_DECEIVES * AMONG_GO_FIRST
    return np.asarray(colours * carrying / (colours @ carrying))


def _numbering_hint(same_colour: Array, known: str | None) -> Array:
    """A factor for each kind: a Go First die usually has the numbering of the others of its colour."""
    votes = same_colour.sum(axis=0) + 2.0 * (np.array(list(GO_FIRST_FACES)) == known)
    trust = _ONE_NUMBERING_A_COLOUR * min(votes.sum(), 1)
    hint = np.ones(len(KINDS))
    hint[_IS_GO_FIRST] = 1 - trust + trust * len(votes) * votes / max(votes.sum(), 1e-9)
    return hint


def _is_cut_off(die: Detection, stance: Stance, size: tuple[int, int]) -> bool:
    """A die that touches the edge can still be read, if nearly all of it shows and all of its top mark."""
    sides = die.box[2:] - die.box[:2]
    touching = np.minimum(die.box[:2], size - die.box[2:]) < _TOUCHING_THE_EDGE * sides.max()
    if not touching.any():
        return False
    top, (left, upper, side) = die.faces[stance.tops.argmax()], crop_square(die.box)
    centre, radius = top.centre * side / CROP_SIZE + (left, upper), top.radius * side / CROP_SIZE
    mark_shows = min(*centre, *(size - centre)) > _MARK_RADIUS * radius
    return not (mark_shows and sides[touching].min() > _LEAST_IN_VIEW * sides.max())
