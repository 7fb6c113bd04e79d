"""Writes a network as ONNX, in a form that training can start from again."""

import warnings
from pathlib import Path

import onnx
import torch
from torch import nn


def export(network: nn.Module, path: Path, shape: tuple[int, ...], any_size: bool) -> None:
    path.parent.mkdir(exist_ok=True)
    free_axes = {0: "count", 1: "height", 2: "width"} if any_size else {0: "count"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros((2, *shape), dtype=torch.uint8),),
            path.with_suffix(".partial"),
            input_names=["pictures"],
            dynamic_axes={"pictures": free_axes},
            opset_version=17,
            dynamo=False,  # The newer exporter writes this machine's paths into the file.
            do_constant_folding=False,  # Every weight keeps its name. ONNX Runtime folds them on loading.
        )
    path.with_suffix(".partial").replace(path)


def restore(network: nn.Module, path: Path) -> None:
    """A layer that the stored network did not have yet is left as it is."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    # The exporter stores equal tensors once.
    copies = {node.output[0]: node.input[0] for node in graph.node if node.op_type == "Identity"}
    network.load_state_dict(
        {name: stored.get(copies.get(name, name), tensor) for name, tensor in network.state_dict().items()}
    )
