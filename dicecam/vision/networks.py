"""Runs the shipped networks. models/README.md describes them."""

import hashlib
import math
import os
from functools import cache
from pathlib import Path

import numpy as np

from dicecam.errors import DicecamError
from dicecam.paths import bundled
from dicecam.picture import Array
from dicecam.vision.constants import Constants

# Official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
try:
    import onnxruntime
except ImportError as error:
    raise DicecamError(
        f"ONNX Runtime cannot be loaded ({error}). On Windows it needs the Microsoft Visual C++"
        " Redistributable: install it from https://aka.ms/vs/17/release/vc_redist.x64.exe"
    ) from None
onnxruntime.disable_telemetry_events()  # Windows also has an older kind of tracing.

QUANTISED = "-int8.onnx"
_MOST_AT_ONCE = 16
"""Larger batches fall out of the processor's cache, and take more memory."""


class Network:
    def __init__(self, path: Path, threads: int = 2) -> None:
        if not path.is_file():
            raise DicecamError(f"the model {path} is missing")
        options = onnxruntime.SessionOptions()
        # A streamer's other cores are taken, and no thread may spin between rolls.
        options.intra_op_num_threads = min(os.cpu_count() or 1, threads)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            path.read_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, pictures: Array) -> list[Array]:
        starts = range(0, len(pictures), _MOST_AT_ONCE)
        batches = [self._session.run(None, {"pictures": pictures[at : at + _MOST_AT_ONCE]}) for at in starts]
        return [np.concatenate(output) for output in zip(*batches, strict=True)]


class Networks:
    def __init__(self, folder: Path) -> None:
        self.finder, self.poser, self.reader, self.d4_reader = (
            Network(_fastest(folder, name)) for name in ("finder", "poser", "reader", "d4-reader")
        )
        self.constants = Constants.load(folder)


def _fastest(folder: Path, name: str) -> Path:
    quantised = folder / f"{name}{QUANTISED}"
    return quantised if quantised.exists() else folder / f"{name}.onnx"


@cache
def shipped_networks() -> Networks:
    return Networks(bundled("models", "weights"))


@cache
def fingerprint() -> str:
    """Changes with the shipped weights, and so with the features that taught sets are fitted on."""
    weights = sorted(bundled("models", "weights").glob("*.onnx"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in weights)).hexdigest()[:16]


def chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
