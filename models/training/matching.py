"""Fits what a die's likeness to earlier throws is worth. Run it again when the face reader has changed."""

import json
import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import minimize

from dicecam.dice import GO_FIRST_FACES, ROLES, Doubt, Reading
from dicecam.picture import Array
from dicecam.vision.deciding import Expected
from dicecam.vision.kinds import KINDS
from dicecam.vision.labels import Label, match
from dicecam.vision.memory import Exemplar, Gallery, Settled
from dicecam.vision.memory.colouring import Colouring
from dicecam.vision.memory.gallery import likeness_to, marks_of
from dicecam.vision.memory.matching import (
    WEIGHTS_FILE,
    MatchWeights,
    benefit_of_doubt,
    matches_of,
    shipped_weights,
)
from dicecam.vision.networks import Network, sigmoid
from dicecam.vision.reader import Reader, SeenDie
from models.render.studio import DieLabel, Sample, Studio
from models.training import trials
from models.training.datasets import decoded, save

_SEED = 12
_CLEAR, _CLEAR_TOP = 0.99, 0.9
_LABEL_MISPLACED = 0.003
"""The face that was taken for the top is now and then another."""
_WRONG_DIE_COSTS, _RIDGE = 5, 0.01

Throw = list[tuple[SeenDie, Label | None]]
"""A thing that is no die has no label."""


def long_evenings(work: Path, seed: int, count: int, throws: int) -> list[tuple[bool, list[Sample]]]:
    """Each with whether its dice are Go First Dice, as a third are. They are as harsh as the trial tables."""
    path = work / f"long-evenings-{seed}-{count}-{throws}.pickle"
    if not path.exists():
        studio, evenings = Studio(seed, held_out_fonts=True, stock=150), []
        for index in range(count):
            go_first, roles = index % 3 == 2, map(str, studio.rng.permutation(ROLES))
            colours = dict(zip(GO_FIRST_FACES, roles, strict=True)) if go_first else None
            evenings.append((go_first, studio.evening(trials.camera(studio), trials.SIZE, throws, colours)))
        save(path, evenings)  # type: ignore[arg-type]
    loaded: list[tuple[bool, list[Sample]]] = pickle.loads(path.read_bytes())
    return loaded


def label_of(die: DieLabel) -> Label:
    """Ornate dice are scored too, since play should teach them."""
    kind, is_whole = KINDS[str(die.kind)], min(*die.box[:2], *(trials.SIZE - die.box[2:])) > 4
    value = kind.values.get(str(die.mark)) if is_whole and die.kind != "fate" else None
    return Label(box=tuple(die.box), shape=kind.shape, value=value, colour=die.colour)


def answer(seen: Reading, label: Label | None) -> Settled:
    """As a player settles a die: a sure one is left alone, and a question is answered truly."""
    if seen.sure or not label or label.shape is None:
        return Settled(seen)
    colour = label.colour if seen.doubt is Doubt.COLOUR else seen.colour
    return Settled(Reading(label.shape, label.value, colour, seen.box), seen)


@dataclass
class Cases:
    faces: list[tuple[Array, Array, Array, list[int]]] = field(default_factory=list)
    """A doubtful face's own chances, its kin's marks and likeness, and the marks that would be right."""
    things: list[tuple[float, float, bool]] = field(default_factory=list)
    """A thing's own log odds, its best likeness, and whether it is a die."""

    def add(self, evening: Iterable[Throw], reader: Network) -> None:
        exemplars: list[Exemplar] = []
        for throw in evening:
            gallery = Gallery(tuple(exemplars))
            for die, label in throw:
                if label and label.value is None:
                    continue
                self._ask(gallery, die, label, reader)
                if label and (
                    new := Exemplar.of(answer(die.reading, label), die.detection, die.stance, reader)
                ):
                    exemplars.append(new)

    def _ask(self, gallery: Gallery, seen: SeenDie, label: Label | None, reader: Network) -> None:
        die = seen.detection
        face, distances = die.faces[seen.stance.tops.argmax()], gallery.distances(Colouring.of(die))
        kin = gallery.kin_of(die, distances)
        if face.marks is None or not kin or min(face.marks.max(), die.presence) > _CLEAR:
            return
        likeness = likeness_to(kin, die, face, reader)
        self.things.append((die.die_logit, likeness.max(), label is not None))
        if (
            label
            and label.shape
            and seen.stance.tops.max() > _CLEAR_TOP
            and seen.stance.cocked < 1 - _CLEAR_TOP
        ):
            right = Settled(Reading(label.shape, label.value)).marks
            self.faces.append((face.marks, marks_of(kin), likeness, right))

    def fit(self) -> MatchWeights:
        faces = [*self.faces, *self._early_in_the_evening()]
        own = np.array([chances for chances, *_ in faces], float)
        is_right = np.array([np.isin(range(own.shape[1]), right) for *_, right in faces])
        by_mark = [matches_of(marks, likeness) for _, marks, likeness, _ in faces]
        places = tuple(np.array([(row, mark) for row, each in enumerate(by_mark) for mark in each]).T)
        matches = np.array([match for each in by_mark for match in each.values()])
        doubted = np.array([benefit_of_doubt(each) for each in own])[places]
        logits, likeness, is_die = np.array(self.things).T

        def loss(numbers: Array) -> float:
            weights, odds = MatchWeights(*numbers), own.copy()
            odds[places] = np.maximum(own[places], doubted * np.exp(weights.log_odds(matches)))
            right = (odds * is_right).sum(axis=1) / odds.sum(axis=1)
            real = sigmoid(logits + weights.presence(likeness))
            of_things = np.where(is_die, np.log(real), _WRONG_DIE_COSTS * np.log(1 - real + 1e-9))
            return float(
                -np.log(right + _LABEL_MISPLACED).sum() - of_things.sum() + _RIDGE * numbers @ numbers
            )

        return MatchWeights(*minimize(loss, astuple(shipped_weights())).x.round(2).tolist())

    def _early_in_the_evening(self) -> Iterator[tuple[Array, Array, Array, list[int]]]:
        """The same faces with few exemplars, since the first answer matters most and is a rare case."""
        rng = np.random.default_rng(0)
        for own, marks, likeness, right in self.faces:
            for count in (1, 3):
                kept = rng.permutation(len(marks))[:count]
                yield own, marks[kept], likeness[kept], right


def unaided(samples: Sequence[Sample], reader: Reader) -> Iterator[Throw]:
    """With the camera's pose learned, and no gallery."""
    for sample in samples:
        picture, labels = decoded(sample), [label_of(die) for die in sample.dice]
        seen = reader.look(picture)
        reader.learn(picture, seen)
        found = {at: labels[place] for place, at in match(labels, [die.reading for die in seen]).items()}
        yield [(die, found.get(at)) for at, die in enumerate(seen)]


def fit_matching(
    work: Annotated[Path, typer.Argument(help="A folder to keep the renders in.")],
    evenings: int = 15,
    throws: int = 120,
) -> None:
    cases = Cases()
    for go_first, samples in long_evenings(work, _SEED, evenings, throws):
        reader = Reader(expected=Expected(go_first))
        cases.add(unaided(samples, reader), reader.networks.reader)
    WEIGHTS_FILE.write_text(json.dumps(asdict(cases.fit()), indent=2) + "\n")
    print(f"Fitted {WEIGHTS_FILE} on {len(cases.faces)} doubtful faces.")


if __name__ == "__main__":
    typer.run(fit_matching)
