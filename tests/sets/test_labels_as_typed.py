"""The labels that teach a set are scored in the same spellings that they are taught in."""

import json

import pytest
from PIL import Image

from dicecam import DicecamError, Reading
from dicecam.evaluation.folder import evaluate
from dicecam.vision.labels import Label


def figures(folder, label):
    Image.new("RGB", (40, 40)).save(folder / "a.png")
    (folder / "labels.jsonl").write_text(json.dumps({"image": "a.png", "dice": [label]}))
    return evaluate(folder, lambda picture: [Reading("d10", 10, "grey", (5, 5, 35, 35))]).figures


def test_another_spelling_is_not_a_misread(tmp_path):
    scored = figures(tmp_path, {"shape": "D10", "value": 0, "colour": " Gray "})
    assert (scored["right"], scored["colour"]) == (1, 1)


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ({"shape": "d7"}, '"d7" is not a die'),
        ({"box": [0, 0, float("nan"), 9]}, '"box" must be four ordinary numbers'),
        ({"box": [0, 0, float("inf"), 9]}, '"box" must be four ordinary numbers'),
        ({"value": "six"}, '"value" must be a whole number'),
    ],
)
def test_a_bad_label_names_its_line(tmp_path, label, cause):
    with pytest.raises(DicecamError, match=f"line 1: {cause}"):
        figures(tmp_path, label)


def test_symbols_are_the_same_in_any_order_or_case():
    assert Label(face="Success + advantage").shown == ("advantage", "success")
    assert (Label(face="Blank").shown, Label(face="skull", value=6).shown, Label().shown) == ((), 6, None)
