import json

import pytest

from dicecam.errors import DicecamError
from dicecam.store.settings import Settings, load_settings, save_settings


def test_settings_are_versioned_and_saved_one_change_at_a_time(dicecam_home):
    save_settings({"mirror": True, "tilt_degrees": 20})
    save_settings({"area": [0.1, 0, 0.9, 1], "tilt_degrees": None})
    stored = json.loads((dicecam_home / "settings.json").read_text())
    assert stored == {"version": 2, "area": [0.1, 0, 0.9, 1], "mirror": True}


def test_set_is_the_first_of_the_sets():
    save_settings({"sets": ["Ann's", "Bo's"]})
    save_settings({"mirror": True})
    assert (load_settings().set, load_settings().sets) == ("Ann's", ("Ann's", "Bo's"))
    save_settings({"set": "Cy's"})
    assert load_settings().sets == ("Cy's",)
    save_settings({"sets": []})
    assert load_settings().set is None


def test_settings_as_notepad_saves_them(dicecam_home):
    dicecam_home.mkdir()
    (dicecam_home / "settings.json").write_text('{\r\n"Player color": "Red", "source": 1}', encoding="utf-16")
    assert (load_settings().player_colour, load_settings().source) == ("Red", "1")


def test_keywords_are_kept_in_their_standard_spelling():
    settings = Settings().changed({"rules": "Double Die", "sides": " COLOR ", "player_half": " "})
    assert (settings.rules, settings.sides, settings.player_half) == ("double-die", "colour", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"mirror": yes}', "line 2"),
        ('{"miror": true}', 'did you mean "mirror"'),
        ('{"area": [0.5, 0, 0.4, 1]}', "left, top, right and bottom"),
        ('{"rules": "poker"}', "unknown rules"),
        ('{"version": 3}', "version 1"),
        ('{"Version": 3, "novelty": 1}', "upgrade it"),
        pytest.param("[" * 50_000, "nested too deeply", id="deep"),
        pytest.param(f'{{"width": {"1" * 5000}}}', "too long", id="long"),
        (
            '{"players": [{"name": "Ann", "colours": ["red"]}, {"name": "Bo", "colours": ["Red"]}]}',
            "Two players",
        ),
        ("[]", "between braces"),
    ],
)
def test_broken_settings_name_the_file_and_the_cause(dicecam_home, text, cause):
    dicecam_home.mkdir()
    (dicecam_home / "settings.json").write_text(text)
    with pytest.raises(DicecamError, match=f"settings.json.*{cause}"):
        load_settings()
