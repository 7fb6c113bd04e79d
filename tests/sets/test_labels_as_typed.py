"""The labels that teach a set are scored in the same spellings that they are taught in."""

import json
from types import SimpleNamespace

import pytest
from PIL import Image

from dicecam import DicecamError, Reading
from dicecam.evaluation.folder import evaluate


def figures(folder, label):
    Image.new("RGB", (40, 40)).save(folder / "a.png")
    (folder / "labels.jsonl").write_text(json.dumps({"image": "a.png", "dice": [label]}))
    reader = SimpleNamespace(read=lambda picture: [Reading("d10", 10, "grey", (5, 5, 35, 35))])
    return evaluate(folder, reader).figures


def test_another_spelling_is_not_a_misread(tmp_path):
    scored = figures(tmp_path, {"shape": "D10", "value": 0, "colour": " Gray "})
    assert (scored["right"], scored["colour"]) == (1, 1)


def test_an_unknown_shape_is_refused(tmp_path):
    with pytest.raises(DicecamError, match=r'a\.png.*"d7" is not a die'):
        figures(tmp_path, {"shape": "d7", "value": 1})
