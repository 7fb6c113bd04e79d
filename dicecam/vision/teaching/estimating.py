"""How well a set will read, judged only on examples that the fit did not see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from dicecam.dice import Doubt, Face, Reading, face_words
from dicecam.vision.teaching.examples import TaughtKind
from dicecam.vision.teaching.features import DescribedExample
from dicecam.vision.teaching.specialist import Specialist
from dicecam.vision.weighing import ANSWERS

_FOLDS = 5


@dataclass(frozen=True)
class Confusion:
    kind: str
    face: Face
    read_as: Face | None
    """Equal to `face` when the face was right but the kind of die was not."""
    count: int


@dataclass(frozen=True)
class Estimate:
    tested: int
    right: int
    confused: list[Confusion]


def estimate(kinds: Sequence[TaughtKind], examples: Sequence[DescribedExample]) -> Estimate:
    """Cross-validates. The only example of a kind cannot be tested, nor the only one of a logo or symbol."""
    ordered = sorted(examples, key=lambda example: (example.kind, face_words(example.face)))
    of_kind, of_face = Counter(it.kind for it in examples), Counter((it.kind, it.face) for it in examples)
    lone = {(kind.name, face) for kind in kinds for face in kind.pictured if of_face[kind.name, face] < 2}
    mistakes, tested = Counter[tuple[str, Face, Face | None]](), 0
    for fold in range(_FOLDS):
        specialist = Specialist.fit(kinds, [each for at, each in enumerate(ordered) if at % _FOLDS != fold])
        for name, face, description in ordered[fold::_FOLDS]:
            if of_kind[name] < 2 or (name, face) in lone:
                continue
            general = Reading(*ANSWERS[description.answers.argmax()], doubt=Doubt.VALUE)
            reading, kind = specialist.revise(general, description)
            tested += 1
            if (kind, reading.face) != (name, face):
                mistakes[name, face, reading.face] += 1
    return Estimate(
        tested, tested - mistakes.total(), [Confusion(*key, count) for key, count in mistakes.most_common()]
    )
