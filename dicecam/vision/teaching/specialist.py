"""Lets a set's classifiers revise the general reader's readings of the dice that they recognise."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from dicecam.dice import Doubt, Reading
from dicecam.picture import Array
from dicecam.vision.deciding import SURE, plausible_values
from dicecam.vision.networks import sigmoid, softmax
from dicecam.vision.reader import SeenDie
from dicecam.vision.teaching.classifier import KindClassifier, Opinion
from dicecam.vision.teaching.examples import TaughtKind
from dicecam.vision.teaching.features import DescribedExample, Description, describe_seen

_CLEARLY_ONE_KIND = 0.9
_PAINT_SPREAD = 4.0
"""In CIELAB units: how much one die's measured colour varies on one mat."""
_GENERAL_READER_MISLED = 0.02
_WORTH_A_GUESS = 0.05
_NO_TOP_FACE = (Doubt.COCKED, Doubt.CUT_OFF)


class Specialist:
    def __init__(self, classifiers: Mapping[TaughtKind, KindClassifier]) -> None:
        self._classifiers = dict(classifiers)

    @classmethod
    def fit(cls, kinds: Sequence[TaughtKind], examples: Sequence[DescribedExample]) -> "Specialist":
        by_kind = {kind: [each for each in examples if each.kind == kind.name] for kind in kinds}
        return cls({kind: KindClassifier.fit(kind, own) for kind, own in by_kind.items() if own})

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
        return [self.read(die)[0] for die in seen]

    def read(self, die: SeenDie) -> tuple[Reading, str | None]:
        return self.revise(die.reading, describe_seen(die))

    def revise(self, general: Reading, die: Description) -> tuple[Reading, str | None]:
        """The reading, and the likeliest kind or None for a stranger. Only a clear kind is in the reading."""
        if not self._classifiers:
            return general, None
        opinions = {kind: each.judge(die, kind) for kind, each in self._classifiers.items()}
        shares = _shares(opinions)
        kind = max(shares, key=shares.__getitem__)
        membership = float(sigmoid(np.array(opinions[kind].log_odds)))
        if membership < 0.5:
            return general, None
        if kind.is_go_first and general.shape == kind.shape and general.value not in kind.faces:
            # A table may mix bought sets, so a die keeps its colour's role under another numbering.
            shown: Reading | None = general
        else:
            shown = _with_face(general, kind, opinions, shares, membership)
        return (general, None) if shown is None else (_identified(shown, kind, shares), kind.name)


def _shares(opinions: Mapping[TaughtKind, Opinion]) -> dict[TaughtKind, float]:
    """The chance of each kind, given that the die is one of them."""
    scores = [
        each.log_odds - each.paint_distance / _PAINT_SPREAD + np.log(each.legibility + _GENERAL_READER_MISLED)
        for each in opinions.values()
    ]
    return dict(zip(opinions, softmax(np.array(scores)).tolist(), strict=True))


def _with_face(
    general: Reading,
    kind: TaughtKind,
    opinions: Mapping[TaughtKind, Opinion],
    shares: Mapping[TaughtKind, float],
    membership: float,
) -> Reading | None:
    """None if the die only resembles a taught one, since teaching must not spoil what was read well."""
    chances = opinions[kind].chances
    face = max(chances, key=chances.__getitem__)
    # A look-alike that it may also be, such as the d10 beside a tens die, may make it another face.
    alike = [other for other in shares if (other.colour, other.role) == (kind.colour, kind.role)]
    agreeing = sum(shares[it] * opinions[it].chances.get(face, 0) for it in alike if it.shape == kind.shape)
    confidence = membership * agreeing / sum(shares[other] for other in alike)
    if (general.shape, general.value) == (kind.shape, face):
        confidence += general.confidence * (1 - membership)
        confidence = max(confidence, general.confidence, SURE * general.sure)
    elif not kind.has_symbols and confidence < (
        SURE if general.sure else general.confidence * (1 - membership)
    ):
        return None
    doubt = general.doubt if general.doubt in _NO_TOP_FACE else None
    if doubt is None and confidence < SURE:
        doubt = general.doubt if general.doubt in (Doubt.MAYBE_NO_DIE, Doubt.TOO_SMALL) else Doubt.VALUE
    shown = replace(general.showing(face), shape=kind.shape, confidence=confidence, doubt=doubt, plausible=())
    if kind.has_symbols:
        return shown if chances[face] > _WORTH_A_GUESS else replace(shown, value=None, symbols=None)
    values = [value for value in chances if isinstance(value, int)]
    return replace(shown, plausible=plausible_values(values, np.array([*chances.values()]), doubt))


def _identified(shown: Reading, kind: TaughtKind, shares: Mapping[TaughtKind, float]) -> Reading:
    choice = sum(share for it, share in shares.items() if (it.colour, it.role) == (kind.colour, kind.role))
    doubt = shown.doubt
    if choice < _CLEARLY_ONE_KIND and doubt in (None, Doubt.VALUE):
        doubt = Doubt.COLOUR  # before a doubt about the value, which `plausible` carries too
    plausible = shown.plausible or (() if shown.value is None or not shown.sure else (shown.value,))
    return replace(
        shown,
        colour=kind.colour or shown.colour,
        role=kind.role,
        name=kind.name if shares[kind] >= _CLEARLY_ONE_KIND else None,
        confidence=shown.confidence * choice,
        doubt=doubt,
        plausible=plausible if doubt and not kind.has_symbols else (),
    )
