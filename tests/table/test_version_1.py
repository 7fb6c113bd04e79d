"""The first release's settings and roll log. Never write them again: every release must open them."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from dicecam.table.table import Table

from dicecam.rules import declare, parse_dice
from dicecam.store.log import RollLog
from dicecam.store.settings import Settings, load_settings
from dicecam.table.roll import Roll

VERSION_1 = Path(__file__).with_name("version-1")


@pytest.fixture
def log(dicecam_home):
    shutil.copytree(VERSION_1, dicecam_home)
    with closing(RollLog()) as log:
        yield log


def test_the_settings_still_load():
    assert load_settings(VERSION_1) == Settings(
        source="Caméra",
        area=(0.1, 0.05, 0.9, 0.95),
        mirror=True,
        tilt_degrees=22.5,
        width=1920,
        height=1080,
        direct_show=True,
        exposure=-6,
        set="Zoë's dice",
        rules="double-die",
        one_set=True,
        sides="half",
        player_colour="red,yellow",
        player_half="right",
        discord_webhook="https://discord.example/api/webhooks/1/example",
    )


def test_the_log_is_still_listed_exported_and_counted(cli, log):
    records = cli("log", "--json").records
    assert [record["kind"] for record in records] == ["attack", "contest", "turn-order", "total"]
    assert log.picture(records[0]["id"], 0).startswith(b"\xff\xd8")
    assert "Zoë hits Goblin with Sword" in cli("log", "--csv").out
    assert cli("fairness", "--die", "C", "--colour", "red", "--json").record["rolls"] == 2


def test_its_rolls_are_judged_as_they_were_and_keep_every_field(log):
    for record in log.records():
        again = Roll.from_json(record).to_json()
        for key in ("state", "outcome", "total", "player_total", "gm_total", "order", "corrected", "undone"):
            assert again[key] == record[key]
        assert again.keys() >= record.keys()
        assert again["dice"][0].keys() >= record["dice"][0].keys()


def test_play_goes_on_in_it(log):
    table = Table(declare({}), log)
    table.reveal()
    table.enter(parse_dice("d6=2"))
    assert [(record["total"], record["held"]) for record in log.records()][3:] == [(22, False), (2, False)]
