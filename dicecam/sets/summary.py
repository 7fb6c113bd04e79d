"""What a set holds and how well it reads, for the terminal and the console."""

from dataclasses import dataclass
from typing import Any

from dicecam.dice import Face, face_words
from dicecam.errors import DicecamError
from dicecam.sets.cancelling import pairs_text
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind
from dicecam.sets.fitting import Progress, specialist_for, teaching_material
from dicecam.sets.library import BUILT_IN, named_set, save_set, set_names
from dicecam.sets.weak_faces import examples_wanted
from dicecam.text import listed
from dicecam.vision.teaching import Confusion, Estimate, estimate

_ENOUGH_TO_TRUST = 20


def catalogue() -> list[dict[str, Any]]:
    """Every set's contents. One that cannot be opened gives its error, and does not hide the others."""
    found = []
    for name in set_names():
        try:
            found.append(contents(named_set(name)))
        except DicecamError as error:
            found.append({"name": name, "error": str(error)})
    return found


def contents(dice_set: DiceSet) -> dict[str, Any]:
    return {
        "id": dice_set.id,
        "name": dice_set.name,
        "built_in": dice_set.name in BUILT_IN,
        "go_first": dice_set.is_go_first,
        "usual_go_first": dice_set.is_usual_go_first,
        "cancels": pairs_text(dice_set.cancels),
        "warnings": dice_set.warnings,
        "numberings": dict(dice_set.numberings),
        "examples": len(dice_set.examples),
        "dice": [die_contents(dice_set, kind) for kind in dice_set.kinds],
    }


def die_contents(dice_set: DiceSet, kind: DieKind) -> dict[str, Any]:
    grid = [
        face_json(face)
        | {"logo": kind.logo_of(face), "examples": dice_set.counts[kind.name, face], "wanted": wanted}
        for face, wanted in examples_wanted(dice_set, kind).items()
    ]
    return {**kind.to_json(), "grid": grid}


def face_json(face: Face | None) -> dict[str, Any]:
    """`face` is in words, and `value` is null unless it is a number."""
    return {
        "value": face if isinstance(face, int) else None,
        "face": None if face is None else face_words(face),
    }


@dataclass(frozen=True)
class LessonSummary:
    dice_set: DiceSet
    estimate: Estimate
    left_out: int = 0
    """Throws that were still waiting for an answer."""

    @property
    def sentences(self) -> list[str]:
        unanswered = [f"Left out, because they were not confirmed: the last {self.left_out} throws."]
        if self.left_out < 2:
            unanswered = ["The last throw was not confirmed, so it was left out."] * self.left_out
        return [self._accuracy(), *self.dice_set.warnings, *self._confusions(), *self._gaps(), *unanswered]

    def to_json(self) -> dict[str, Any]:
        tested, right = self.estimate.tested, self.estimate.right
        confused = [
            {"die": each.kind, **face_json(each.face), "read_as": _plainly(each.read_as), "count": each.count}
            for each in self.estimate.confused
        ]
        figures = {"tested": tested, "right": right, "accuracy": right / tested if tested else None}
        return {**contents(self.dice_set), **figures, "confused": confused, "summary": self.sentences}

    def _accuracy(self) -> str:
        tested, right = self.estimate.tested, self.estimate.right
        if not tested:
            return "There are too few examples to estimate the accuracy."
        caveat = "That is too few to go by." if tested < _ENOUGH_TO_TRUST else "Other light may do worse."
        figure = f"Of {tested} examples held out of the fit, {right} were read right ({right / tested:.0%})."
        return f"{figure} {caveat}"

    def _confusions(self) -> list[str]:
        mistakes = [_mistake(each) for each in self.estimate.confused]
        return [f"Still confused: {listed(mistakes)}."] if mistakes else []

    def _gaps(self) -> list[str]:
        sentences = []
        for kind in self.dice_set.kinds:
            wanted = examples_wanted(self.dice_set, kind)
            untaught = [face for face in wanted if wanted[face] and not self.dice_set.counts[kind.name, face]]
            if untaught:
                then = "asks about those" if kind.has_symbols else "reads those as on any die"
                faces = listed(map(face_words, untaught), "or")
                sentences.append(f"{kind.name} has no example of {faces}, so dicecam {then}.")
        return sentences


def _plainly(face: Face | None) -> int | str | None:
    return face_words(face) if isinstance(face, tuple) else face


def _mistake(confusion: Confusion) -> str:
    read_as = "another die" if confusion.read_as == confusion.face else _plainly(confusion.read_as)
    mistake = "not recognised" if read_as is None else f"taken for {read_as}"
    times = f" ({confusion.count} times)" if confusion.count > 1 else ""
    return f"{confusion.kind} showing {face_words(confusion.face)} {mistake}{times}"


def finish(dice_set: DiceSet, progress: Progress | None = None) -> LessonSummary:
    """Fits, tests and only then saves, so that an interruption leaves the stored set as it was."""
    specialist_for(dice_set.kinds, dice_set.examples, progress)
    outcome = LessonSummary(dice_set, estimate(*teaching_material(dice_set.kinds, dice_set.examples)))
    save_set(dice_set, ends_lesson=True)
    return outcome
