"""Typed dice for a total. Under a notation the values alone will do, in the order thrown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dicecam.dice import FACES, Reading, parse_symbols
from dicecam.errors import DicecamError
from dicecam.rules.total.following import Following, candidate
from dicecam.rules.total.notation import PERCENTILE, Notation, Term
from dicecam.rules.total.odds import FacesOf
from dicecam.rules.typed import FATE, numbered_die, shape_and_value, typed_items


def typed_for_sum(text: str, faces_of: FacesOf, cancels: tuple[tuple[str, str], ...]) -> list[Reading]:
    """Words are taken for symbols only from a table whose set has some that cancel."""
    return [
        Reading(shape, None, symbols=parse_symbols(value), cancels=cancels)
        if cancels and shape != FATE and value[0].isalpha()
        else numbered_die(shape, value, faces_of(shape))
        for shape, value in map(shape_and_value, typed_items(text))
    ]


def typed_for_notation(
    text: str, so_far: Sequence[Reading], notation: Notation, faces_of: FacesOf
) -> list[Reading]:
    typed = typed_items(text)
    dice: list[Reading] = []
    seen = [candidate(index, die, notation) for index, die in enumerate(so_far)]
    for item in typed:
        if "=" in item:
            shape, value = shape_and_value(item)
            is_fate = shape == "d6" and all("d6" not in term.shapes for term in notation.terms)
            shape = FATE if is_fate and any(term.die == FATE for term in notation.terms) else shape
            new = [numbered_die(shape, value, faces_of(shape))]
        else:
            # Every die so far came before this one, and one by one.
            _, verdict = Following(notation, [replace(die, throw=die.index) for die in seen]).fit(
                str(notation)
            )
            wanted = [str(each.shape) for each in verdict.missing] if verdict else []
            if not wanted:
                needed = len(seen) - len(so_far)
                raise DicecamError(
                    f"{notation} takes {needed} value{'' if needed == 1 else 's'}, not {len(typed)}"
                )
            new = _next_dice(item, wanted, notation, faces_of)
        seen += [candidate(len(seen) + n, die, notation) for n, die in enumerate(new)]
        dice += new
    return dice


def _next_dice(value: str, wanted: Sequence[str], notation: Notation, faces_of: FacesOf) -> list[Reading]:
    """The first die wanted that can show the value."""
    if (
        wanted[0] == PERCENTILE
        and Term(PERCENTILE) in notation.terms
        and value.isdecimal()
        and len(value) <= 3
    ):
        number, is_first = int(value), "d10" in wanted
        if is_first and 10 < number <= 100 and number not in FACES[PERCENTILE]:
            return [Reading(PERCENTILE, number % 100 // 10 * 10), Reading("d10", number % 10 or 10)]
        if number <= 10 and (not is_first or number not in FACES[PERCENTILE]):
            wanted = ["d10"]
    for shape in wanted:
        with suppress(DicecamError):
            return [numbered_die(shape, value, faces_of(shape))]
    return [numbered_die(wanted[0], value, faces_of(wanted[0]))]
