"""What a set holds and how well it reads, for the terminal and the console."""

from dataclasses import dataclass
from typing import Any

from dicecam.errors import DicecamError
from dicecam.sets.dice_set import DiceSet
from dicecam.sets.die_kinds import DieKind
from dicecam.sets.fitting import Progress, specialist_for, teaching_material
from dicecam.sets.library import BUILT_IN, named_set, save_set, set_names
from dicecam.text import listed
from dicecam.vision.teaching import Confusion, Estimate, estimate

EXAMPLES_WANTED = 3
"""For each face. It is advice: any number may be saved. Go First dice need none but to tell their colours."""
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
        "name": dice_set.name,
        "built_in": dice_set.name in BUILT_IN,
        "go_first": dice_set.is_go_first,
        "numberings": dict(dice_set.numberings),
        "examples": len(dice_set.examples),
        "dice": [die_contents(dice_set, kind) for kind in dice_set.kinds],
    }


def die_contents(dice_set: DiceSet, kind: DieKind) -> dict[str, Any]:
    logos = {face.value: face.logo for face in kind.faces if face.logo}
    enough = 0 if kind.numbering else EXAMPLES_WANTED
    counts = {value: dice_set.counts[kind.name, value] for value in kind.values}
    grid = [
        {"value": value, "logo": logos.get(value), "examples": count, "wanted": max(enough - count, 0)}
        for value, count in counts.items()
    ]
    return {**kind.to_json(), "grid": grid}


@dataclass(frozen=True)
class Outcome:
    dice_set: DiceSet
    estimate: Estimate

    @property
    def sentences(self) -> list[str]:
        return [self._accuracy(), *self._confusions(), *self._gaps()]

    def to_json(self) -> dict[str, Any]:
        tested, right = self.estimate.tested, self.estimate.right
        confused = [
            {"die": each.kind, "value": each.value, "read_as": each.read_as, "count": each.count}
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
        untaught = {
            kind.name: [value for value in kind.values if not self.dice_set.counts[kind.name, value]]
            for kind in self.dice_set.kinds
            if not kind.numbering
        }
        return [
            f"{name} has no example of {listed(values, 'or')}, so it reads those as on any die."
            for name, values in untaught.items()
            if values
        ]


def _mistake(confusion: Confusion) -> str:
    read_as = "another die" if confusion.read_as == confusion.value else confusion.read_as
    times = f" ({confusion.count} times)" if confusion.count > 1 else ""
    return f"{confusion.kind} showing {confusion.value} taken for {read_as}{times}"


def finish(dice_set: DiceSet, progress: Progress | None = None) -> Outcome:
    """Fits, tests and only then saves, so that an interruption leaves the stored set as it was."""
    specialist_for(dice_set.kinds, dice_set.examples, progress)
    outcome = Outcome(dice_set, estimate(*teaching_material(dice_set.kinds, dice_set.examples)))
    save_set(dice_set)
    return outcome
