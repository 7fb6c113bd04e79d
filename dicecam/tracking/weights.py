"""The weights of the signs in steps 4 and 5. `python -m simulator.fitting` writes them."""

import json
from collections.abc import Mapping
from functools import cache

from dicecam.paths import bundled

Signs = Mapping[str, float]
FILE = bundled("models", "weights") / "tracking.json"


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(FILE.read_text("utf-8")))


def weighed(signs: Signs) -> float:
    return sum(weights()[name] * sign for name, sign in signs.items())
