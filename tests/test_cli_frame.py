"""What every command shares: quick start-up, and failures as one line."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest
import typer

from dicecam.cli import odds
from dicecam.cli.roll_options import RollOptions

COMMAND = [sys.executable, "-m", "dicecam"]


def test_version_and_help(cli):
    assert cli("--version").out == f"dicecam {version('dicecam')}\n"
    assert "resolve" in cli().out


@pytest.mark.parametrize("group", [[], ["sets"]])
def test_no_commands_summary_is_cut_short(cli, group):
    assert "..." not in cli(*group, "--help").out.partition("Commands:")[2]


@pytest.mark.parametrize(
    "arguments", [["ods"], ["odds", "--nonsense"], ["odds", "--up-to", "many"], ["fairness"], ["--"]]
)
def test_a_usage_error_is_one_line(cli, arguments):
    run = cli(*arguments)
    assert (run.status, "--help" in run.error) == (2, True)


@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "interrupted"),
        (typer.Abort(), 130, "interrupted"),
        (OSError(28, "No space left on device", "rolls.csv"), 1, "rolls.csv: No space left"),
        (ValueError("two\nlines"), 1, "unexpected ValueError: two lines"),
    ],
)
def test_no_failure_gives_a_traceback(cli, monkeypatch, failure, status, words):
    def fail(text):
        raise failure

    monkeypatch.delenv("DICECAM_DEBUG")
    monkeypatch.setattr(odds, "say", fail)
    run = cli("odds", "d6")
    assert (run.status, words in run.error) == (status, True)


def test_a_closed_pipe_is_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        run = subprocess.run([*COMMAND, "odds", "d6"], stdout=closed, stderr=subprocess.PIPE, text=True)
    assert run.returncode != 0
    assert len(run.stderr.splitlines()) == 1


def test_any_name_prints_on_an_ascii_console():
    arguments = ["resolve", "--who", "小林", "--dice", "d6=3"]
    run = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert (run.returncode, b"rolls 3" in run.stdout) == (0, True)


def test_the_rules_and_their_commands_load_nothing_heavy():
    script = """
import sys, dicecam.cli
assert dicecam.cli.main(["odds", "d6"]) == 0
sys.exit(" ".join({"cv2", "numpy", "onnxruntime", "scipy", "fastapi"} & set(sys.modules)) or None)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize(
    ("options", "default_rules", "expected"),
    [
        ({}, "go-first", {"rules": "go-first"}),
        ({"roll": "2d6+3"}, "go-first", {"rules": "total", "kind": "total", "notation": "2d6+3"}),
        ({"player_colour": "Red"}, "total", {"rules": "double-die", "player_colour": ["red"]}),
        ({"player_half": "top"}, "total", {"rules": "double-die", "sides": "half", "player_half": "top"}),
        ({"black": "3", "red": "2"}, "total", {"rules": "go-first", "black": 3, "red": 2}),
    ],
)
def test_the_options_of_a_camera_command_imply_the_rules(options, default_rules, expected):
    assert RollOptions(**options).declaration(default_rules).to_json() == expected


def test_a_typed_player_colour_beats_a_saved_way_of_telling_the_sides():
    assert RollOptions(player_colour="red").declaration(sides="half").sides == "colour"


def test_json_before_a_subcommand_is_not_ignored(cli):
    assert "--json after list" in cli("sets", "--json", "list").error


def test_each_habit_is_an_option_in_its_own_words(cli):
    words = " ".join(cli("watch", "--help").out.split())
    assert "--player-half HALF The player's half of the mat" in words
    assert "--one-set The table owns one Go First set." in words
