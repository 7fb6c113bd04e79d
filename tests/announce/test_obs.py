"""Against a stand-in. check_real_obs.py does what it can of this with the real program."""

import socket

import pytest

from dicecam.announce.obs import Cue, ObsSettings, add_overlay, reload_overlays, scenes_and_media
from dicecam.errors import DicecamError
from tests.announce.fakes import SECRET, FakeObs


@pytest.fixture
def obs():
    with FakeObs() as fake:
        fake.settings = ObsSettings(port=fake.port, password=SECRET)
        yield fake


def test_the_overlay_is_made_once_and_then_brought_up_to_date(obs):
    assert add_overlay(obs.settings, "card", "http://first") == {"source": "dicecam card", "scene": "Table"}
    add_overlay(obs.settings, "card", "http://second")
    obs.shown.append("Cheer")
    add_overlay(obs.settings, "card", "http://third")
    assert obs.scenes == {"Table": ["dicecam card"], "Cheer": ["Fanfare", "dicecam card"]}
    assert (
        obs.inputs["dicecam card"][1].items()
        >= {"url": "http://third", "width": 2560, "height": 1440}.items()
    )
    assert obs.reloaded == ["dicecam card"] * 2


def test_what_is_not_dicecams_is_left_alone(obs):
    obs.inputs |= {"dicecam card": ("image_source", {}), "Alerts": ("browser_source", {})}
    with pytest.raises(DicecamError, match='Something else in OBS is called "dicecam card"'):
        add_overlay(obs.settings, "card", "http://overlay")
    add_overlay(obs.settings, "list", "http://overlay")
    reload_overlays(obs.settings)
    assert (obs.inputs["dicecam card"][1], obs.reloaded) == ({}, ["dicecam list"])


def test_each_way_of_not_reaching_obs_says_what_to_check(obs, receiver):
    obs.kinds = []
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        for settings, cause in (
            (ObsSettings(port=obs.port, password="wrong"), "refused the password"),
            (ObsSettings(port=nobody.getsockname()[1]), "does not answer at 127.0.0.1"),
            (ObsSettings(port=receiver.server_port), "is not OBS"),
            (obs.settings, "has no Browser Source"),
        ):
            with pytest.raises(DicecamError, match=cause):
                add_overlay(settings, "card", "http://overlay")
    assert scenes_and_media(obs.settings) == {"scenes": ["Table", "Cheer"], "media": ["Fanfare"]}


def test_a_roll_plays_its_most_special_cue_once(studio, obs):
    cheer = Cue(when="critical-success", scene="Cheer", back_after_s=0.01)
    studio.outputs.change(obs=obs.settings, cues=(Cue(when="any", media="Fanfare"), cheer))
    roll_id = studio.roll("d20=20", notation="d20 dc 10")
    assert (obs.shown, obs.played) == (["Table", "Cheer", "Table"], [])
    studio.restart()
    studio.correct(roll_id, 19)
    studio.roll("d6=3")
    assert obs.played == []
    studio.roll("d6=4")
    assert (len(obs.shown), obs.played) == (3, ["Fanfare"])


def test_a_missing_source_is_named_and_the_scene_still_switches_back(studio, obs):
    studio.outputs.change(
        obs=obs.settings, cues=(Cue(when="any", scene="Cheer", media="Gong", back_after_s=0.01),)
    )
    studio.roll()
    assert 'OBS has no media source called "Gong"' in studio.problem
    assert obs.shown[-1] == "Table"
