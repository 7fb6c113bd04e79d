"""Lets a set's classifiers revise the general reader's readings of the dice that they recognise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from dicecam.dice import Doubt, Reading
from dicecam.picture import Array
from dicecam.vision.deciding import SURE, plausible_values
from dicecam.vision.networks import shipped_networks, sigmoid, softmax
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching.classifier import KindClassifier
from dicecam.vision.teaching.examples import Example, TaughtKind
from dicecam.vision.teaching.features import Description, describe, describe_examples

_CLEARLY_ONE_KIND = 0.9
_PAINT_SPREAD = 4.0
"""In CIELAB units: how much one die's measured colour varies on one mat."""


class Specialist:
    def __init__(self, classifiers: Mapping[TaughtKind, KindClassifier]) -> None:
        self._classifiers = dict(classifiers)

    @classmethod
    def fit(
        cls,
        kinds: Sequence[TaughtKind],
        examples: Sequence[Example],
        progress: Callable[[int], None] | None = None,
    ) -> "Specialist":
        described = zip(examples, describe_examples(shipped_networks(), examples, progress), strict=True)
        return cls.fit_described(kinds, list(described))

    @classmethod
    def fit_described(
        cls, kinds: Sequence[TaughtKind], described: Sequence[tuple[Example, Description]]
    ) -> "Specialist":
        classifiers = {}
        for kind in kinds:
            if own := [
                (description, example.value)
                for example, description in described
                if example.kind == kind.name
            ]:
                classifiers[kind] = KindClassifier.fit(*zip(*own, strict=True))
        return cls(classifiers)

    def to_arrays(self) -> dict[str, Array]:
        numbered = enumerate(self._classifiers.values())
        arrays = {
            f"{number}.{name}": array for number, each in numbered for name, array in vars(each).items()
        }
        return arrays | {"kinds": np.array([kind.name for kind in self._classifiers], str)}

    @classmethod
    def from_arrays(cls, kinds: Sequence[TaughtKind], arrays: Mapping[str, Array]) -> "Specialist":
        by_name = {kind.name: kind for kind in kinds}
        return cls(
            {
                by_name[name]: KindClassifier(
                    *(arrays[f"{number}.{part.name}"] for part in fields(KindClassifier))
                )
                for number, name in enumerate(arrays["kinds"].tolist())
            }
        )

    def __call__(self, seen: list[SeenDie]) -> list[Reading]:
        return [self.revise(die.reading, _described(die))[0] for die in seen]

    def identify(self, seen: list[SeenDie]) -> list[str | None]:
        """Each die's kind, or None for a die that is not one of the set."""
        return [self.revise(die.reading, _described(die))[1] for die in seen]

    def revise(self, general: Reading, die: Description) -> tuple[Reading, str | None]:
        if not self._classifiers:
            return general, None
        kind, membership, choice = self._likeliest_kind(die)
        if membership < 0.5:
            return general, None
        chances = self._classifiers[kind].chances(die, kind)
        value = max(chances, key=chances.__getitem__)
        confidence = chances[value] * membership
        if (general.shape, general.value) == (kind.shape, value):
            confidence += general.confidence * (1 - membership)
            confidence = max(confidence, general.confidence, SURE * general.sure)
        elif confidence < (SURE if general.sure else general.confidence * (1 - membership)):
            # It only resembles a taught die, and teaching must not spoil what was read well before.
            return general, None
        doubt: Doubt | None = general.doubt if general.doubt in (Doubt.COCKED, Doubt.CUT_OFF) else None
        if doubt is None and confidence < SURE and general.doubt == Doubt.MAYBE_NO_DIE:
            doubt = Doubt.MAYBE_NO_DIE
        elif doubt is None and choice < _CLEARLY_ONE_KIND:
            doubt = Doubt.COLOUR  # before a doubt about the value, which `plausible` carries too
        elif doubt is None and confidence < SURE:
            doubt = Doubt.VALUE
        plausible = plausible_values(list(chances), np.array(list(chances.values())), doubt)
        named = replace(
            general, shape=kind.shape, value=value, colour=kind.colour or general.colour, role=kind.role
        )
        return replace(named, confidence=confidence * choice, doubt=doubt, plausible=plausible), kind.name

    def _likeliest_kind(self, die: Description) -> tuple[TaughtKind, float, float]:
        """The kind, the chance that the die is one of the set, and the chance that it is not a sibling."""
        kinds = list(self._classifiers)
        log_odds = np.array([each.membership(die, kind.shape) for kind, each in self._classifiers.items()])
        distances = np.array([each.paint_distance(die) for each in self._classifiers.values()])
        among = softmax(log_odds - distances / _PAINT_SPREAD)
        best = kinds[among.argmax()]
        rivals = [(kind.colour, kind.role) != (best.colour, best.role) for kind in kinds]
        return best, float(sigmoid(log_odds[among.argmax()])), float(1 - among[rivals].sum())


def _described(die: SeenDie) -> Description:
    return describe(shipped_networks(), die.sighting, die.stance.tops, die.answers)
