import csv
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import cv2
import httpx
import pytest
from websockets.exceptions import InvalidStatus

from dicecam.capture.pictures import decode_picture
from dicecam.paths import bundled
from dicecam.store.settings import load_settings
from dicecam.web.addresses import fields_in
from tests.filming import NetworkCamera, go_first

DICE = (go_first("black", 41, 0), go_first("red", 36, 3))
TYPED = {"black": "41", "red": "36"}
OBS = "http://absolute"


def test_the_schema_and_the_manual_have_every_field_of_a_roll_and_of_the_table(served):
    roll = served.api.post("/rolls", json={"dice": "d20=17"}).json()
    table = served.api.get("/state").json()["table"]
    assert "settings" not in served.viewer.get("/state").json()["table"]
    schemas = served.viewer.get("/openapi.json").json()["components"]["schemas"]
    manual = (Path(__file__).parents[2] / "docs" / "http-api.md").read_text("utf-8")
    for name, sent in {"RollRecord": roll, "DieRecord": roll["dice"][0], "ConsoleTable": table}.items():
        assert schemas[name]["properties"].keys() == sent.keys()
        assert [field for field in sent if f"`{field}`" not in manual] == []


def test_another_web_page_can_neither_watch_nor_steer_even_with_a_token(served):
    for origin in ("http://other.example", "null"):
        with pytest.raises(InvalidStatus), served.events(served.tokens.view, origin=origin):
            pass
        for headers in ({"Origin": origin}, {"Sec-Fetch-Site": "cross-site"}, {"Host": "other.example"}):
            for path in ("/camera.jpg", "/do/pause"):
                assert served.api.get(path, headers=headers).status_code == 403
    assert not served.session.table.state.paused


def test_obs_local_files_may_watch_and_do_nothing_else(served):
    with served.events(served.tokens.view, origin=OBS) as socket:
        assert served.next_event(socket, "snapshot")["version"] == 1
    assert served.viewer.get("/rolls", headers={"Origin": OBS}).status_code == 200
    assert served.api.get("/do/pause", headers={"Origin": OBS}).status_code == 401


def test_the_token_is_never_handed_out_and_it_outlives_a_restart(served):
    token = served.tokens.control
    assert served.stranger.get("/token").status_code == 404
    for name in ("tokens.json", "rolls.sqlite") if os.name == "posix" else ():
        served.api.post("/rolls", json={"dice": "d20=17"})
        assert (served.home / name).stat().st_mode & 0o077 == 0
    assert served.api.get("/state", headers={"Host": "192.168.1.5"}).status_code == 403
    served.stop()
    served.start(lan=True)
    assert served.stranger.get(f"/state?token={token}", headers={"Host": "192.168.1.5"}).status_code == 200
    assert served.api.get("/state", headers={"Host": "other.example"}).status_code == 403


def test_a_stream_deck_runs_the_table_with_get_alone(served):
    def press(control, **fields):
        return served.stranger.get(f"/do/{control}", params={"token": served.tokens.control, **fields}).json()

    declared = press("declare", kind="attack", black=3, red=2)["declared"]
    assert declared["odds"]["success"] == "31427/62208"
    assert press("cancel")["declared"] is None
    assert press("repeat")["declared"] == declared
    assert press("declare", black=1, red=1, blue="true")["declared"]["pool_words"] == "1 black, 1 red, 1 blue"
    served.api.post("/rolls", json={**TYPED, "blue": "45"})
    assert press("pause")["declared"] is None
    assert press("undo")["declared"]["declaration"]["blue"]
    assert press("resume")["paused"] is False
    assert "did you mean" in press("reveel")["error"]
    assert served.api.get("/do/declare?notation=1d20+5+d4").json()["declared"]["odds"]["29"] == "1/80"


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "1d20+5+d4": "1d20+5+d4",
        "2d20kh+d4+1+2+vs+15": "2d20kh+d4+1+2 vs 15",
        "d20+5+adv+dc+12+crit+19": "d20+5 adv dc 12 crit 19",
        "4dF+2+d6!+(d4)+>=+3": "4dF+2+d6!+(d4) >= 3",
        "d20%20+%205+-+1": "d20+5 - 1",
        "d8+[fire+2]+3+%23+level+2": "d8 [fire 2]+3 # level 2",
        "2+d6%2B3": "2 d6+3",
    }.items(),
)
def test_a_plus_typed_into_an_address_still_adds(typed, meant):
    assert fields_in(f"token=secret&notation={typed}") == {"notation": meant}


def test_the_server_and_the_command_give_the_same_odds(served, cli):
    answer = served.api.post("/odds", json={"notation": "d20+5 vs 15"}).json()
    assert answer.items() >= cli("odds", "d20+5 vs 15", "--json").record.items()


def test_a_held_roll_is_hidden_from_the_overlays_token_even_across_a_restart(live):
    live.api.post("/do/hold")
    before = live.viewer.get("/state").json(), live.viewer.get("/camera.jpg?annotated=true").content
    live.api.post("/do/declare", json={"black": 1, "red": 1})
    live.throw(*DICE)
    (roll,) = live.api.get("/rolls").json()
    assert (live.viewer.get("/state").json(), live.viewer.get("/camera.jpg?annotated=true").content) == before
    live.stop()
    live.start()
    picture = f"/rolls/{roll['id']}/pictures/0"
    assert [live.viewer.get(path).status_code for path in (picture, "/camera.jpg")] == [404, 503]
    with live.events(live.tokens.view) as socket:
        assert live.next_event(socket, "snapshot")["rolls"] == []
        live.api.post("/rolls", json=TYPED)
        live.api.post("/do/reveal")
        revealed = live.next_event(socket, "roll")["roll"]
    assert (revealed["id"], revealed["held"]) == (roll["id"], False)
    assert live.viewer.get(picture).status_code == 200


def test_the_camera_is_served_again_clean_or_annotated(live, cli):
    live.throw(*DICE)
    clean, marked = (
        decode_picture(live.viewer.get("/camera.jpg", params={"annotated": annotated}).content, "camera")
        for annotated in (False, True)
    )
    assert cv2.absdiff(clean, marked).max() > 100
    live.session.table.divert(lambda _: None)
    still = live.viewer.get("/camera.jpg").content
    live.throw(DICE[0])
    assert live.viewer.get("/camera.jpg").content == still != live.api.get("/camera.jpg").content
    stream = cli("cameras", f"{live.address}/api/camera.mjpg?token={live.tokens.view}", "--json").record
    assert (stream["width"], stream["height"]) == (640, 360)


def test_bad_requests_name_their_cause_and_change_nothing(live):
    roll = live.api.post("/rolls", json=TYPED).json()
    die = f"/rolls/{roll['id']}/dice"
    refusals = {
        "cannot show 49": live.api.patch(f"{die}/1", json={"value": 49}),
        "has no die 9": live.api.patch(f"{die}/9", json={"value": 1}),
        "give a whole number": live.api.patch(f"{die}/1", json={"value": "high"}),
        "the most is 1": live.api.patch("/settings", json={"area": [0, 0, 2, 1]}),
        "player's name is missing": live.api.put("/players", json=[{"colours": ["red"]}]),
        'did you mean "red"': live.api.put("/players", json=[{"name": "Ann", "colours": ["redd"]}]),
        "not JSON": live.api.post("/rolls", content="{", headers={"Content-Type": "application/json"}),
        "no such roll": live.api.patch("/rolls/nothing", json={"undone": True}),
        "at least one die": live.api.post("/rolls", json={"black": " "}),
        "never in one roll": live.api.post("/rolls", json={"white": "2", "blue": "4"}),
        "from 0 to 100": live.api.post("/do/declare", json={"black": 1000, "red": 1}),
        "game.toml, line 1": live.api.put("/game?name=game.toml", content=b"rules = go first\n"),
        "limit is 2 MB": live.api.put("/game", content=bytes(2_000_001)),
        "command line": live.api.patch("/settings", json={"Source": str(bundled("samples", "demo.mp4"))}),
        "does not exist": live.api.patch("/settings", json={"source": "No Such Camera", "mirror": True}),
        "webhook looks like": live.api.patch("/settings", json={"discord_webhook": "hello"}),
    }
    for cause, response in refusals.items():
        assert response.is_client_error
        assert cause in response.json()["error"]
    assert live.api.get("/rolls").json() == [roll]
    assert not live.session.settings.mirror
    live.throw(*DICE)


def test_choices_in_the_console_take_effect_and_are_kept(live):
    with NetworkCamera() as other:
        other.show(*DICE)
        live.api.patch("/settings", json={"source": other.address, "sides": "order"})
        live.wait_until(lambda: len(live.session.table.lying_in()) == 2)
        live.api.put("/game", content=bundled("samples", "games", "double-die.toml").read_bytes())
        live.stop()
    live.start()
    assert load_settings().source == other.address
    declared = live.api.post("/odds", json={"who": "skye", "against": "rock"}).json()
    assert (declared["odds"]["success"], declared["declaration"]["sides"]) == ("1123/1728", "order")
    assert live.api.get("/rolls").json() == []


def test_no_answer_waits_for_the_acknowledgement_of_its_own_headers(served):
    """With Nagle's algorithm, every one after the first takes 40 ms."""
    assert min([served.api.get("/rolls").elapsed.total_seconds() for _ in range(40)][20:]) < 0.035


def test_a_taken_port_gets_a_clear_message(served, cli):
    assert f"Port {served.port} is taken" in cli("serve", "--port", served.port).error


@contextmanager
def serving(**options):
    """The `serve` command in a process of its own, which is killed at the end, and a client of it."""
    command = [sys.executable, "-m", "dicecam", "serve", "browser", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    ) as server:
        try:
            link = httpx.URL(server.stdout.readline().split()[1])
            with httpx.Client(
                base_url=link.copy_with(query=None), params=link.params, timeout=60, trust_env=False
            ) as client:
                yield server, client
        finally:
            server.kill()


def test_after_kill_9_the_table_is_as_it_was():
    with serving() as (_, client):
        client.post("/api/rolls", json={"dice": "d20=17"})
        client.post("/api/do/declare", json={"kind": "check", "black": 2, "red": 1})
        client.post("/api/do/hold")
        client.post("/api/rolls", json={"black": "41 8"})
        before = client.post("/api/do/pause").json()
    with serving() as (_, client):
        after = client.get("/api/state").json()["table"]
        for field in ("declared", "declaration_id", "in_play", "phase", "paused", "holding"):
            assert after[field] == before[field]
        client.post("/api/rolls", json={"red": "36"})
        rolls = client.get("/api/rolls").json()
    assert [(it["roll"], it["outcome"], it["held"]) for it in rolls] == [
        (2, "success", True),
        (1, None, False),
    ]


def test_when_the_disk_takes_no_more_the_terminal_says_so_and_the_export_has_every_roll():
    resource = pytest.importorskip("resource", reason="needs a limit on the size of files")
    with serving(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))) as (
        server,
        client,
    ):
        ids = [client.post("/api/rolls", json={"dice": "d20=17"}).json()["id"] for _ in range(30)]
        give_up = threading.Timer(60, server.kill)
        give_up.start()
        assert any("Rolls are not being saved" in line for line in server.stderr)
        give_up.cancel()
        assert [row["id"] for row in csv.DictReader(client.get("/api/log.csv").text.splitlines())] == ids
        server.terminate()
        assert server.wait(60) == 1
        assert "Lost, since" in server.stderr.read().splitlines()[-1]
