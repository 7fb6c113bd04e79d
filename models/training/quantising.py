"""Writes 8-bit copies of the networks, which are the ones that run."""

import logging
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
import typer
from onnxruntime import quantization

from dicecam.picture import Array
from dicecam.vision.networks import QUANTISED
from models.training.streams import changes
from models.training.train import TASKS

_BATCHES, _BATCH = 16, 16


class _Pictures(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Iterator[Array]) -> None:
        self._batches = batches

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pictures": batch} for batch in self._batches), None)


def _pictures_for(work: Path, name: str) -> Array:
    rng, count = np.random.default_rng(0), _BATCHES * _BATCH
    if name == "segmenter":
        return np.stack([each[0] for each in changes(rng, count)])
    task = TASKS[name]
    pool = task.samples(work, "", True) + task.samples(work, "real-", True)[::8]
    return np.stack([each[0] for each in task.draw(rng, pool, count)])


def quantise(work: Path, name: str) -> None:
    batches = iter(np.split(_pictures_for(work, name), _BATCHES))
    with TemporaryDirectory() as folder:
        folded = Path(folder, "folded.onnx")
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        onnxruntime.InferenceSession(work / "weights" / f"{name}.onnx", options)
        nodes = onnx.load(folded).graph.node
        logging.disable(logging.WARNING)  # It advises the folding that has just been done.
        quantization.quantize_static(
            folded,
            work / "weights" / f"{name}{QUANTISED}",
            _Pictures(batches),
            nodes_to_quantize=[node.name for node in nodes if _is_worth_quantising(node)],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # Full 8-bit weights overflow on processors without VNNI.
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.2},
        )


def _is_worth_quantising(node: onnx.NodeProto) -> bool:
    """The convolutions and what joins them. The heads give the answers, and cost next to nothing."""
    in_a_stage = node.name.count("/") > 1 and not node.name.startswith(
        ("/head", "/whole", "/sector", "/spread")
    )
    return in_a_stage or (node.name.startswith(("/Add", "/Resize")) and node.op_type in ("Add", "Resize"))


if __name__ == "__main__":
    typer.run(quantise)
