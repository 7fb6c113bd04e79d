"""A few real steps of training, to keep the way to new weights open."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason='needs PyTorch: pip install ".[train]"')

from dicecam.paths import bundled  # noqa: E402
from dicecam.vision.networks import Network  # noqa: E402
from models.render.studio import Studio  # noqa: E402
from models.training import echoes  # noqa: E402
from models.training.datasets import save  # noqa: E402
from models.training.exporting import export, restore  # noqa: E402
from models.training.streams import changes  # noqa: E402
from models.training.train import TASKS, blend, train  # noqa: E402

TRACKERS = {"segmenter.onnx", "segmenter-int8.onnx", "tracking.json"}


@pytest.fixture(scope="module")
def pictures():
    studio, d4s = Studio(seed=1, stock=24), Studio(seed=1, stock=12, mostly="d4")
    return {
        "close-ups": [studio.close_up() for _ in range(30)],
        "tables": [studio.small_table() for _ in range(8)],
        "d4s": [d4s.close_up_of_a_die() for _ in range(8)],
    }


def work_folder(path, pictures):
    for name, samples in pictures.items():
        save(path / f"{name}-1.pickle", samples)
    return path


def test_a_seed_gives_the_same_pictures(pictures):
    assert Studio(seed=1, stock=24).close_up().jpeg == pictures["close-ups"][0].jpeg
    assert Studio(seed=2, stock=24).close_up().jpeg != pictures["close-ups"][0].jpeg


@pytest.mark.parametrize("name", TASKS)
def test_a_resumed_run_exports_what_an_unbroken_one_does(name, pictures, tmp_path):
    unbroken, resumed = work_folder(tmp_path / "a", pictures), work_folder(tmp_path / "b", pictures)
    batch = np.random.default_rng(0).integers(0, 256, (3, *TASKS[name].input_shape), np.uint8)

    def answers(work):
        return Network(work / "weights" / f"{name}.onnx")(batch)[0]

    train(unbroken, name, 5, cool=False)
    train(resumed, name, 2, cool=False)
    part_way = answers(resumed)
    train(resumed, name, 5, cool=False)
    assert not np.allclose(part_way, answers(unbroken), atol=1e-4)
    assert np.allclose(answers(resumed), answers(unbroken), atol=1e-4)


def test_a_blend_lies_halfway_between_the_start_and_the_end_of_a_run(pictures, tmp_path):
    work, task, shipped = work_folder(tmp_path, pictures), TASKS["d4-reader"], bundled("models", "weights")

    def head(folder):
        restore(network := task.network(), folder / "d4-reader.onnx")
        return network.head.weight.detach()

    train(work, "d4-reader", 5)
    trained = head(work / "weights")
    blend(work, "d4-reader", shipped)
    assert torch.allclose(head(work / "weights"), (trained + head(shipped)) / 2, atol=1e-6)


@pytest.mark.parametrize("name", TASKS)
def test_the_shipped_weights_can_be_trained_further(name, tmp_path):
    task, shipped = TASKS[name], bundled("models", "weights") / f"{name}.onnx"
    batch = np.random.default_rng(0).integers(0, 256, (3, *task.input_shape), np.uint8)
    network = task.network().eval()
    restore(network, shipped)
    export(network, tmp_path / "again.onnx", task.input_shape, any_size=False)
    assert np.allclose(Network(tmp_path / "again.onnx")(batch)[0], Network(shipped)(batch)[0], atol=1e-3)


def test_the_documented_rebuild_gives_weights_that_eval_takes(tmp_path, cli):
    rebuild = [sys.executable, "-m", "models.rebuild", tmp_path / "work", "--longer", "0.0005"]
    shipped = bundled("models", "weights")
    subprocess.run(
        [*rebuild, "--start-from", shipped, "--keep", "reader"], check=True, cwd=Path(__file__).parents[1]
    )
    made = tmp_path / "work" / "weights"
    assert {path.name for path in made.iterdir()} == {path.name for path in shipped.iterdir()} - TRACKERS
    assert (made / "poser.onnx").read_bytes() != (shipped / "poser.onnx").read_bytes()
    assert (made / "reader-int8.onnx").read_bytes() == (shipped / "reader-int8.onnx").read_bytes()
    figures = cli("eval", bundled("samples", "renders"), "--weights", made, "--json").record
    assert figures["right"] > 0.8
    assert "is missing" in cli("eval", bundled("samples", "renders"), "--weights", tmp_path).error


@pytest.mark.parametrize(("name", "echo"), [("poser", echoes.of_dice), ("reader", echoes.of_faces)])
def test_an_echo_turns_the_labels_with_the_picture(name, echo, pictures, monkeypatch):
    monkeypatch.setattr(echoes, "_spoiled", lambda pictures: pictures)
    torch.manual_seed(0)
    task, network = TASKS[name], TASKS[name].network().eval()
    restore(network, bundled("models", "weights") / f"{name}.onnx")
    examples = task.draw(np.random.default_rng(0), task.usable(pictures["close-ups"]), 96)
    batch = [torch.from_numpy(np.stack(column)) for column in zip(*examples, strict=True)]
    echoed = echo(*batch)
    with torch.no_grad():
        plain, turned, unturned = (
            task.loss(network(shown), *labels)[0]
            for shown, *labels in (batch, echoed, [echoed[0], *batch[1:]])
        )
    assert turned < 1.3 * plain < unturned


def test_streaming_trains_the_segmenter_on_from_its_weights(tmp_path):
    shipped = bundled("models", "weights") / "segmenter.onnx"
    (tmp_path / "weights").mkdir()
    trained = Path(shutil.copy(shipped, tmp_path / "weights"))
    command = [sys.executable, "-m", "models.training.streaming", tmp_path, "segmenter", "--minutes", "0"]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[1])
    pairs, _, classes = (np.stack(it) for it in zip(*changes(np.random.default_rng(0), 16), strict=True))
    assert trained.read_bytes() != shipped.read_bytes()
    assert (Network(trained)(pairs)[1].argmax(axis=1) == classes).mean() > 0.9
