"""How many throws and taps it takes to teach seven ornate dice, in simulation.

    python -m benchmarks.teaching [--sets 6]

A simulated owner goes through a real lesson with rendered dice. In each round they throw the dice that
still lack examples, or with `--style place` turn each to the face that is most wanted. Either counts as one
throw. Confirming is one tap, and changing a die or a face in its menu is two. After every round, the set
is scored on other pictures of the same dice.
"""

import argparse
import json
import time
from dataclasses import asdict, dataclass

import numpy as np

from benchmarks.simulated_dice import Room, SimulatedDie, ornate_set
from dicecam.sets import DiceSet
from dicecam.sets.die_kinds import describe_die
from dicecam.sets.fitting import teaching_material
from dicecam.sets.lesson import Answer, Lesson
from dicecam.vision.labels import Label, match
from dicecam.vision.reader import Reader, SeenDie
from dicecam.vision.teaching import Specialist

TARGET = 0.98
_TEST_THROWS = 40
_MOST_THROWS = 150


@dataclass
class Effort:
    throws: int = 0
    dice_placed: int = 0
    taps: int = 0
    right: float = 0


def value_of(die: SimulatedDie, top: int) -> int:
    return int(die.faces[top].rpartition("=")[2])


def examination(
    rng: np.random.Generator, room: Room, dice: list[SimulatedDie]
) -> list[tuple[SeenDie, str, int]]:
    """Every face about equally often. A die that is not found is left out, since teaching cannot help it."""
    reader, questions = Reader(), []
    starts = rng.integers(20, size=len(dice))
    for throw in range(_TEST_THROWS):
        tops = [(start + throw) % len(die.faces) for die, start in zip(dice, starts, strict=True)]
        picture, boxes = room.picture(dice, tops)
        seen = reader.see([picture])
        found = match(boxes, [each.reading for each in seen])
        questions += [(seen[j], dice[i].shape, value_of(dice[i], tops[i])) for i, j in found.items()]
    return questions


def score(dice_set: DiceSet, questions: list[tuple[SeenDie, str, int]]) -> float:
    specialist = Specialist.fit(*teaching_material(dice_set.kinds, dice_set.examples))
    readings = specialist([seen for seen, _, _ in questions])
    answers = zip(readings, questions, strict=True)
    return round(
        float(np.mean([(it.shape, it.value) == (shape, value) for it, (_, shape, value) in answers])), 4
    )


def most_wanted(lesson: Lesson, dice: list[SimulatedDie]) -> list[tuple[SimulatedDie, int]]:
    by_name = {die.shape: die for die in dice}
    asked = [(by_name[name], face) for name, face in lesson.asked]
    return [(die, [value_of(die, top) for top in range(len(die.faces))].index(face)) for die, face in asked]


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


def teach(seed: int, places: bool) -> dict[str, object]:
    rng = np.random.default_rng(seed)
    dice, room = ornate_set(rng), Room(rng)
    questions = examination(rng, room, dice)
    kinds = tuple(describe_die(die.shape, die.shape, die.colour, ", ".join(die.faces)) for die in dice)
    lesson = Lesson(DiceSet("ornate", kinds=kinds), hands_free=True)
    untaught = score(lesson.dice_set, questions)
    effort, at_target = Effort(right=untaught), None
    while (wanted := most_wanted(lesson, dice)) and effort.throws < _MOST_THROWS:
        shown = [die for die, _ in wanted]
        tops = [top if places else int(rng.integers(len(die.faces))) for die, top in wanted]
        picture, boxes = room.picture(shown, tops)
        lesson.show(picture, (0, 0, picture.shape[1], picture.shape[0]))
        effort.taps += answer(lesson, shown, tops, boxes)
        effort.throws += 1
        effort.dice_placed += places * len(shown)
        if at_target is None and effort.throws < 40:
            effort.right = score(lesson.dice_set, questions)
            at_target = asdict(effort) if effort.right >= TARGET else None
    effort.right = score(lesson.dice_set, questions)
    return {"set": seed, "untaught": untaught, "at_target": at_target, "at_the_end": asdict(effort)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=6)
    parser.add_argument("--first", type=int, default=1, help="the seed of the first set")
    parser.add_argument("--style", choices=("throw", "place"), default="place")
    options = parser.parse_args()
    for seed in range(options.first, options.first + options.sets):
        print(json.dumps(teach(seed, options.style == "place")), flush=True)
    print(f"{time.process_time():.0f} processor seconds")


if __name__ == "__main__":
    main()
