"""How many questions a rendered evening raises in each half, when every one is answered.

python -m benchmarks.learning ../dicecam-training [--evenings 12] [--throws 120]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from dicecam.cli.output import columns
from dicecam.evaluation.scoring import Comparison, compare
from dicecam.vision.deciding import Expected
from dicecam.vision.memory import Exemplar
from dicecam.vision.reader import Reader
from models.render.studio import Sample
from models.training.datasets import decoded
from models.training.matching import answer, label_of, long_evenings

_SEED = 3_000_000
_COUNTS = ("dice", "questions", "asked again", "errors", "renamed")


def play(samples: Sequence[Sample], go_first: bool, learns: bool) -> Iterator[list[Comparison]]:
    """Without `learns` there is no gallery. The camera's pose and the paints are learned either way."""
    reader = Reader(expected=Expected(go_first))
    for sample in samples:
        picture = decoded(sample)
        looks = reader.look(picture)
        reader.learn(picture, looks)
        seen = {id(die.reading): die for die in looks}
        compared = compare([label_of(die) for die in sample.dice], [it.reading for it in looks], go_first)
        yield compared
        for each in compared if learns else ():
            if each.reading and (each.sure or each.scored):
                die, network = seen[id(each.reading)], reader.networks.reader
                settled = answer(each.reading, each.label)
                if exemplar := Exemplar.of(settled, die.detection, die.stance, network, go_first):
                    reader.memory.keep([exemplar])
                    reader.memory.note_top(picture, settled, die.detection, exemplar)


def tally(throws: list[list[Comparison]], halves: dict[str, Counter[str]]) -> None:
    """A die is `renamed` when its colour's name is not the one that it had at its last throw."""
    asked, names = set(), dict[object, str | None]()
    for index, throw in enumerate(throws):
        counts = halves["first" if 2 * index < len(throws) else "second"]
        for each in throw:
            counts["errors"] += each.confident_error
            if each.label and each.reading and each.scored:
                die = each.label.shape, each.label.colour
                counts["dice"] += 1
                counts["renamed"] += names.get(die, each.reading.colour) != each.reading.colour
                names[die] = each.reading.colour
                if not each.sure:
                    counts["questions"] += 1
                    counts["asked again"] += (die, each.label.value) in asked
                    asked.add((die, each.label.value))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder to keep the renders in")
    parser.add_argument("--evenings", type=int, default=12)
    parser.add_argument("--throws", type=int, default=120)
    arguments = parser.parse_args()
    evenings = long_evenings(arguments.work, _SEED, arguments.evenings, arguments.throws)
    rows = []
    for way, learns in (("no gallery", False), ("each answered", True)):
        halves = defaultdict[str, Counter[str]](Counter)
        for go_first, samples in evenings:
            tally(list(play(samples, go_first, learns)), halves)
        rows += [[f"{way}, {half} half", *(it[name] for name in _COUNTS)] for half, it in halves.items()]
    print(columns([["", *_COUNTS], *rows]))


if __name__ == "__main__":
    main()
