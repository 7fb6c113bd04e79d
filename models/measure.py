"""Scores weights on data that training never saw: rendered tables in unseen fonts, and held-out photos.

Weights and thresholds are chosen on these figures.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from dicecam.capture.pictures import load_picture
from dicecam.cli.output import columns
from dicecam.evaluation.scoring import Comparison, compare, dice_figures
from dicecam.paths import bundled
from dicecam.vision import Reader
from dicecam.vision.kinds import KINDS
from dicecam.vision.labels import Label
from dicecam.vision.networks import Networks
from models.render.scene import Camera
from models.render.studio import DieLabel, Sample, Studio
from models.training.datasets import decoded, save
from models.training.photos import split_photos

_SEED, _TABLES, _TABLES_WITHOUT_DICE, _SIZE = 1_000_000, 600, 150, (768, 480)
_BANDS: dict[str, tuple[list[float], str]] = {
    "size": ([45, 60, 80], "px"),
    "tilt": ([15, 30, 45], "degrees"),
    "exposure": ([0.35, 1.5], "times normal"),
}


def rendered_tables(work: Path) -> list[Sample]:
    path = work / "test-set.pickle"
    if not path.exists():
        studio, tables = Studio(_SEED, held_out_fonts=True), []
        for index in range(_TABLES + _TABLES_WITHOUT_DICE):
            rng = studio.rng
            unit, tilt = np.exp(rng.uniform(np.log(26), np.log(80))), np.radians(rng.uniform(0, 52))
            camera = Camera(*_SIZE, unit, rng.uniform(0.7, 1.4) * _SIZE[0] / unit, tilt, rng.normal(0, 0.06))
            tables.append(studio.table(camera, _SIZE, int(rng.integers(1, 13)) * (index < _TABLES)))
        save(path, tables)
    loaded: list[Sample] = pickle.loads(path.read_bytes())
    return loaded


def label_of(die: DieLabel) -> Label:
    """Ornate and Fate dice, logos, piles and dice at the picture's edge are there, but are not scored."""
    kind = KINDS[str(die.kind)]
    whole = min(*die.box[:2], *(_SIZE - die.box[2:])) > 4
    is_plain = die.colour and die.kind != "fate"
    value = kind.values.get(str(die.mark)) if whole and is_plain and not die.stacked else None
    return Label(box=tuple(die.box), shape=kind.shape, value=value, colour=die.colour, cocked=die.stacked)


def _rendered(reader: Reader, work: Path) -> Iterator[tuple[str, Comparison]]:
    for table in rendered_tables(work):
        for each in compare([label_of(die) for die in table.dice], reader.read(decoded(table)), False):
            yield "rendered" if table.dice else "rendered without dice", each
            if each.label and each.label.cocked:
                yield "rendered in piles", each
            elif each.label and each.label.box:
                yield f"shape {each.label.shape}", each
                size = float(np.ptp(np.reshape(each.label.box, (2, 2)), axis=0).max())
                for name, measure in (table.conditions | {"size": size}).items():
                    yield f"{name} {_band(measure, *_BANDS[name])}", each


def _band(measure: float, edges: list[float], unit: str) -> str:
    index = int(np.searchsorted(edges, measure))
    return (
        f"from {edges[-1]} {unit}"
        if index == len(edges)
        else f"{[0, *edges][index]} to {edges[index]} {unit}"
    )


def _photographed(reader: Reader, photos: Path) -> Iterator[tuple[str, Comparison]]:
    for path, labelled in split_photos(photos, held_out=True):
        for each in compare(labelled.dice, reader.read(load_picture(path)), False):
            yield f"photos of {path.parent.name} dice", each


def measure(
    work: Annotated[Path, typer.Argument(help="A folder to keep the rendered test set in.")],
    weights: Annotated[
        Path | None, typer.Option(help="A folder of weights, if not the shipped ones.")
    ] = None,
    photos: Annotated[Path | None, typer.Option(help="The folder of real training photos.")] = None,
) -> None:
    reader = Reader(networks=Networks(weights or bundled("models", "weights")))
    groups: dict[str, list[Comparison]] = defaultdict(list)
    for group, comparison in [*_rendered(reader, work), *(_photographed(reader, photos) if photos else [])]:
        groups[group].append(comparison)
    keys = ("dice", "right", "sure", "confident_error_count", "colour")
    rows = [[group, *map(dice_figures(groups[group]).get, keys)] for group in sorted(groups)]
    print(columns([["", *keys], *rows]))


if __name__ == "__main__":
    typer.run(measure)
