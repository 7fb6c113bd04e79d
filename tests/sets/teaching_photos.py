"""Rendered dice to teach from and to test on, and folders of photos of them."""

import json

import cv2

from dicecam.capture.pictures import encode_jpeg
from dicecam.vision.kinds import Kind
from models.render import staging
from tests.filming import HEIGHT, WIDTH, go_first, picture, plain

_HALF_A_DIE = 45
WHOLE_MAT = (0, 0, WIDTH, HEIGHT)
# From left to right, and none in the numbering that dicecam would assume.
GO_FIRST = (
    go_first("black", 44, 0),
    go_first("white", 37, 2),
    go_first("red", 41, 3),
    go_first("blue", 34, 5),
)

# Two more kinds for the stage to draw, and for it alone: a d6 with a sign for its 1, and one of signs only.
_LOGO_D6 = Kind("d6", {"#": 1, **{str(value): value for value in range(2, 7)}}, share=0)
_SYMBOL_D6 = Kind("d6", {sign: number for number, sign in enumerate("#@&%?W", start=1)}, share=0)
staging.KINDS = {**staging.KINDS, "logo": _LOGO_D6, "symbols": _SYMBOL_D6}
SYMBOLS = ("hit", "hit+hit", "miss", "hit+surge", "surge", "skull")
"""What the tests call the signs of the kind "symbols", in the order of their values."""


def all_faces(colour, turn, shift=0, kind="d6"):
    """Six d6 of one colour, one for each face."""
    return tuple(
        plain(kind, value, colour, (value + shift) % 6, turn=turn + 50 * value) for value in range(1, 7)
    )


def save(path, shown):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_jpeg(shown, quality=95))
    return path


def close_up(dice, die, margin=70):
    padded = cv2.copyMakeBorder(picture(dice), *[margin] * 4, cv2.BORDER_REPLICATE)
    return padded[die.y : die.y + 2 * margin, die.x : die.x + 2 * margin]


def folder_for_each_face(root, name_of=str, kind="d6", turns=(0, 25, 70)):
    for shift, turn in enumerate(turns):
        dice = all_faces("purple", turn, shift, kind)
        for die in dice:
            save(root / name_of(die.value) / f"{turn}.jpg", close_up(dice, die))
    return root


def label(die, **fields):
    box = [die.x - _HALF_A_DIE, die.y - _HALF_A_DIE, die.x + _HALF_A_DIE, die.y + _HALF_A_DIE]
    return {"box": box, "shape": die.kind, "value": die.value, **fields}


def labelled_folder(root, scenes):
    """`scenes` are pairs of the dice in a picture and their labels."""
    lines = []
    for number, (dice, labels) in enumerate(scenes):
        lines.append(json.dumps({"image": save(root / f"{number}.jpg", picture(dice)).name, "dice": labels}))
    (root / "labels.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return root


def read(cli, folder, dice, *options):
    """What `dicecam read` makes of each die, in the order given."""
    found = cli("read", save(folder / "unseen.jpg", picture(dice)), "--json", *options).record["dice"]

    def at(x, y):
        (die,) = [it for it in found if it["box"][0] < x < it["box"][2] and it["box"][1] < y < it["box"][3]]
        return die

    return [at(die.x, die.y) for die in dice]
