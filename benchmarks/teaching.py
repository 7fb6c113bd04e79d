"""How many throws and taps it takes to teach seven ornate dice, in simulation.

    python -m benchmarks.teaching [--sets 5]

A simulated owner goes through a real lesson with rendered dice, in several ways. A round counts as one
throw, whether the dice are thrown or each is turned to a face. Confirming is one tap, and changing a die or a
face in its menu is two. After each round the set is scored on other pictures of the same dice.
"""

import argparse
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from benchmarks.simulated_dice import Room, SimulatedDie, ornate_set
from dicecam.dice import Face, Reading
from dicecam.sets import DiceSet
from dicecam.sets.die_kinds import describe_die
from dicecam.sets.fitting import teaching_material
from dicecam.sets.lesson import Answer, Lesson
from dicecam.vision.labels import Label, match
from dicecam.vision.reader import Reader
from dicecam.vision.teaching import Description, Specialist
from dicecam.vision.teaching.features import describe_seen

TARGET = 0.98
_TEST_THROWS = 40
_MOST_THROWS = 60
_FULL_GRID = 3

Question = tuple[Reading, Description, tuple[str, int]]


class GridLesson(Lesson):
    """The way of dicecam 0.1, for comparison: no face is asked for, and every throw is confirmed."""

    @property
    def asked(self) -> list[tuple[str, Face]]:
        return []


@dataclass(frozen=True)
class Way:
    fills_grid: bool
    """The owner goes on until there are three examples of every face."""
    places: bool


WAYS = {
    "grid-thrown": Way(fills_grid=True, places=False),
    "grid-placed": Way(fills_grid=True, places=True),
    "asked-thrown": Way(fills_grid=False, places=False),
    "asked-placed": Way(fills_grid=False, places=True),
}


def value_of(die: SimulatedDie, top: int) -> int:
    return int(die.faces[top].rpartition("=")[2])


def examination(rng: np.random.Generator, room: Room, dice: list[SimulatedDie]) -> list[Question]:
    """Every face about equally often. A die that is not found is left out, since teaching cannot help it."""
    reader, questions = Reader(), []
    starts = rng.integers(20, size=len(dice))
    for throw in range(_TEST_THROWS):
        tops = [(start + throw) % len(die.faces) for die, start in zip(dice, starts, strict=True)]
        picture, boxes = room.picture(dice, tops)
        seen = reader.see([picture])
        for index, place in match(boxes, [each.reading for each in seen]).items():
            truth = dice[index].shape, value_of(dice[index], tops[index])
            questions.append((seen[place].reading, describe_seen(seen[place]), truth))
    return sorted(questions, key=lambda question: question[0].confidence)


def mistakes(dice_set: DiceSet, questions: list[Question]) -> Iterator[Question]:
    specialist = Specialist.fit(*teaching_material(dice_set.kinds, dice_set.examples))
    for general, described, truth in questions:
        reading, _ = specialist.revise(general, described)
        if (reading.shape, reading.value) != truth:
            yield general, described, truth


def score(dice_set: DiceSet, questions: list[Question]) -> float:
    return round(1 - len(list(mistakes(dice_set, questions))) / len(questions), 4)


def reaches_target(dice_set: DiceSet, questions: list[Question]) -> bool:
    """It stops at the first mistake too many."""
    allowed = int((1 - TARGET) * len(questions))
    return next(islice(mistakes(dice_set, questions), allowed, None), None) is None


def wanted_faces(lesson: Lesson, way: Way) -> list[tuple[str, Face]]:
    if not way.fills_grid:
        return lesson.asked
    counts = lesson.dice_set.counts
    rarest = (
        min(((it.name, face) for face in it.faces), key=counts.__getitem__) for it in lesson.dice_set.kinds
    )
    return [each for each in rarest if counts[each] < _FULL_GRID]


def answer(lesson: Lesson, dice: list[SimulatedDie], tops: list[int], boxes: list[Label]) -> int:
    """Puts the proposals right and confirms them. Gives the number of taps."""
    proposals = list(lesson.proposals().items())
    if not proposals:
        return 0
    found = match(boxes, [each.specimen.reading for _, each in proposals])
    taps, answers = 1, []
    for index, (_, proposal) in enumerate(proposals):
        taps += 2 * (index not in found.values() and proposal.worth_teaching)
    for index, place in found.items():
        (number, proposal), value = proposals[place], value_of(dice[index], tops[index])
        taps += 2 * (proposal.kind.name != dice[index].shape)
        taps += 2 * (not proposal.worth_teaching or proposal.face != value)
        answers.append(Answer(id=number, name=dice[index].shape, value=str(value)))
    lesson.confirm(answers)
    return taps


def teach(
    rng: np.random.Generator, room: Room, dice: list[SimulatedDie], questions: list[Question], way: Way
) -> dict[str, object]:
    """Gives the throws and taps on reaching the target, and with the share right when it stops."""
    by_name = {die.shape: die for die in dice}
    kinds = tuple(describe_die(die.shape, die.shape, die.colour, ", ".join(die.faces)) for die in dice)
    lesson = (GridLesson if way.fills_grid else Lesson)(DiceSet("ornate", kinds=kinds), hands_free=True)
    throws, taps, at_target = 0, 0, None
    # The grid's end is known without the wait: at least 60 throws, for a d20.
    while (
        (wanted := wanted_faces(lesson, way)) and throws < _MOST_THROWS and not (at_target and way.fills_grid)
    ):
        shown = [by_name[name] for name, _ in wanted]
        tops = [
            [value_of(die, top) == face for top in range(len(die.faces))].index(True)
            if way.places
            else int(rng.integers(len(die.faces)))
            for die, (_, face) in zip(shown, wanted, strict=True)
        ]
        picture, boxes = room.picture(shown, tops)
        lesson.show(picture, (0, 0, picture.shape[1], picture.shape[0]))
        throws, taps = throws + 1, taps + answer(lesson, shown, tops, boxes)
        if at_target is None and reaches_target(lesson.dice_set, questions):
            at_target = (throws, taps)
    return {"at_target": at_target, "at_the_end": (throws, taps, score(lesson.dice_set, questions))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=5)
    parser.add_argument("--first", type=int, default=1, help="the seed of the first set")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    options = parser.parse_args()
    for seed in range(options.first, options.first + options.sets):
        rng = np.random.default_rng(seed)
        dice, room = ornate_set(rng), Room(rng)
        questions = examination(rng, room, dice)
        untaught = {"set": seed, "untaught": score(DiceSet(), questions)}
        for name in options.ways:
            effort = teach(rng, room, dice, questions, WAYS[name])
            print(
                json.dumps({**untaught, "way": name, **effort, "cpu_s": round(time.process_time())}),
                flush=True,
            )


if __name__ == "__main__":
    main()
