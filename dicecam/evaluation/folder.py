"""Reads every picture of a labelled folder and scores the result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dicecam.capture.pictures import load_picture
from dicecam.errors import DicecamError
from dicecam.evaluation.scoring import Comparison, compare, dice_figures, roll_figures
from dicecam.evaluation.sheet import contact_sheet, needs_a_look, tile
from dicecam.picture import Picture
from dicecam.rules import fields
from dicecam.text import quoted
from dicecam.vision import Reader
from dicecam.vision.labels import LABELS_FILE, Label, LabelledPicture, load_labels

_MOST_TILES = 300


@dataclass(frozen=True)
class Evaluation:
    figures: dict[str, Any]
    sheet: Picture
    faults: list[str]
    """Pictures that could not be read. Their dice count as missed."""


def evaluate(folder: Path, reader: Reader, go_first: bool = False, taught: bool = False) -> Evaluation:
    """Ornate dice join the overall figures only when a `taught` set reads them."""
    pictures: list[list[Comparison]] = []
    tiles: list[tuple[tuple[bool, ...], Picture]] = []
    faults = []
    for labelled in [_as_dicecam_writes(each) for each in load_labels(folder)]:
        try:
            picture = load_picture(folder / labelled.image)
            comparisons = compare(labelled.dice, reader.read(picture), go_first)
        except DicecamError as error:
            faults.append(str(error))
            pictures.append(compare(labelled.dice, [], go_first))
            continue
        pictures.append(comparisons)
        for each in filter(needs_a_look, comparisons):
            if taught or each.confident_error or not each.ornate:
                rank = (not each.confident_error, each.right, each.label is None)
                tiles.append((rank, tile(picture, Path(labelled.image).stem, each)))
        tiles = sorted(tiles, key=lambda ranked: ranked[0])[:_MOST_TILES]
    every = [each for comparisons in pictures for each in comparisons]
    plain, ornate = [each for each in every if not each.ornate], [each for each in every if each.ornate]
    figures = {"folder": str(folder), "pictures": len(pictures), **dice_figures(every if taught else plain)}
    if go_first:
        figures |= roll_figures(pictures)
    if ornate:
        figures |= {"plain": dice_figures(plain), "ornate": dice_figures(ornate)}
    return Evaluation(figures, contact_sheet([drawn for _, drawn in tiles]), faults)


def _as_dicecam_writes(labelled: LabelledPicture) -> LabelledPicture:
    """A label of "D10", "Gray" and 0 must not count against a reading of d10, grey and 10."""

    def tidied(label: Label) -> Label:
        shape = fields.shape(label.shape) if label.shape else None
        value = 10 if (shape, label.value) == ("d10", 0) else label.value
        colour = fields.colour(label.colour or "") or None
        return label.model_copy(update={"shape": shape, "value": value, "colour": colour})

    try:
        return LabelledPicture(image=labelled.image, dice=[tidied(label) for label in labelled.dice])
    except DicecamError as error:
        raise DicecamError(f"{LABELS_FILE}, for {quoted(labelled.image)}: {error}") from None
