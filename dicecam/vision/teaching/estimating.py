"""How well a set will read, judged only on examples that the fit did not see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dicecam.dice import Doubt, Reading
from dicecam.vision.networks import shipped_networks
from dicecam.vision.teaching.examples import Example, TaughtKind
from dicecam.vision.teaching.features import describe_examples
from dicecam.vision.teaching.specialist import Specialist
from dicecam.vision.weighing import ANSWERS

_FOLDS = 5


@dataclass(frozen=True)
class Confusion:
    kind: str
    value: int
    read_as: int
    """Equal to `value` when the face was right but the kind of die was not."""
    count: int


@dataclass(frozen=True)
class Estimate:
    tested: int
    right: int
    confused: list[Confusion]


def estimate(kinds: Sequence[TaughtKind], examples: Sequence[Example]) -> Estimate:
    """Cross-validates. A kind's only example cannot be tested."""
    ordered = sorted(examples, key=lambda example: (example.kind, example.value))
    described = list(zip(ordered, describe_examples(shipped_networks(), ordered), strict=True))
    counts, mistakes, tested = (
        Counter(example.kind for example in examples),
        Counter[tuple[str, int, int]](),
        0,
    )
    for fold in range(_FOLDS):
        specialist = Specialist.fit_described(
            kinds, [pair for at, pair in enumerate(described) if at % _FOLDS != fold]
        )
        for example, description in described[fold::_FOLDS]:
            if counts[example.kind] < 2:
                continue
            general = Reading(*ANSWERS[description.answers.argmax()], doubt=Doubt.VALUE)
            reading, kind = specialist.revise(general, description)
            tested += 1
            if (kind, reading.value) != (example.kind, example.value):
                mistakes[example.kind, example.value, reading.value or 0] += 1
    return Estimate(
        tested, tested - mistakes.total(), [Confusion(*key, count) for key, count in mistakes.most_common()]
    )
