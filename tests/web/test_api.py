import subprocess
import sys
import threading
from contextlib import contextmanager

import cv2
import httpx
import pytest
from websockets.exceptions import InvalidStatus

from dicecam.capture.pictures import decode_picture
from dicecam.paths import bundled
from dicecam.store.settings import load_settings
from tests.filming import NetworkCamera, go_first

DICE = (go_first("black", 41, 0), go_first("red", 36, 3))
TYPED = {"black": "41", "red": "36"}
OBS = "http://absolute"


def api_routes(live):
    paths = live._server.config.app.openapi()["paths"]
    return [
        (method.upper(), path.removeprefix("/api"))
        for path in paths
        for method in paths[path]
        if "/api" in path
    ]


@pytest.mark.filterwarnings("ignore:Duplicate Operation ID")
def test_every_route_needs_a_token_and_the_overlays_can_only_watch(live):
    watching = {"/state", "/rolls", "/rolls/{roll_id}/pictures/{number}", "/camera.jpg", "/camera.mjpg"}
    routes = [route for route in api_routes(live) if route != ("GET", "/token")]
    assert len(routes) > 20
    for method, path in routes:
        assert live.stranger.request(method, path).status_code == 401, path
        if not (method == "GET" and path in watching):
            assert live.viewer.request(method, path).status_code == 403, path
    assert "settings" not in live.viewer.get("/state").json()["table"]
    with pytest.raises(InvalidStatus), live.events("wrong"):
        pass


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
    ],
    ids=str,
)
def test_another_web_page_can_neither_watch_nor_steer_even_with_a_token(live, headers):
    for path in ("/token", "/camera.jpg", "/do/pause"):
        assert live.api.get(path, headers=headers).status_code == 403
    assert not live.session.table.paused
    if "Origin" in headers:
        with pytest.raises(InvalidStatus), live.events(live.tokens.view, origin=headers["Origin"]):
            pass


def test_obs_local_files_may_watch_and_do_nothing_else(live):
    with live.events(live.tokens.view, origin=OBS) as socket:
        assert live.next_event(socket, "snapshot")["version"] == 1
    assert live.viewer.get("/camera.jpg", headers={"Origin": OBS}).status_code == 200
    for path in ("/token", "/do/pause"):
        assert live.api.get(path, headers={"Origin": OBS}).status_code == 401


def test_on_a_network_the_token_is_never_handed_out_and_it_outlives_a_restart(live):
    token = live.stranger.get("/token").json()["token"]
    assert live.api.get("/state", headers={"Host": "192.168.1.5"}).status_code == 403
    live.stop()
    live.start(lan=True)
    assert live.stranger.get("/token").status_code == 401
    assert live.stranger.get(f"/state?token={token}", headers={"Host": "192.168.1.5"}).status_code == 200
    assert live.api.get("/state", headers={"Host": "other.example"}).status_code == 403


def test_a_stream_deck_runs_the_table_with_get_alone(live):
    def press(control, **fields):
        return live.stranger.get(f"/do/{control}", params={"token": live.tokens.control, **fields}).json()

    declared = press("declare", kind="attack", black=3, red=2)["declared"]
    assert declared["odds"]["success"] == "31427/62208"
    assert press("cancel")["declared"] is None
    assert press("repeat")["declared"] == declared
    assert press("declare", black=1, red=1, blue="true")["declared"]["pool_words"] == "1 black, 1 red, 1 blue"
    live.api.post("/rolls", json={**TYPED, "blue": "45"})
    assert press("pause")["declared"] is None
    assert press("undo")["declared"]["declaration"]["blue"]
    assert press("resume")["paused"] is False
    assert "did you mean" in press("reveel")["error"]


def test_a_plus_typed_into_an_address_still_adds(live):
    for typed, meant in {
        "2d6+3": "2d6+3",
        "2d20kh1+d4+1+2+vs+15": "2d20kh1+d4+3 vs 15",
        "2%20d6%2B3": "2d6+3",
    }.items():
        declared = live.api.get(f"/do/declare?notation={typed}").json()["declared"]
        assert declared["odds"] == live.api.post("/odds", json={"notation": meant}).json()["odds"]


def test_the_server_and_the_command_give_the_same_odds(live, cli):
    served = live.api.post("/odds", json={"notation": "d20+5 vs 15"}).json()
    assert served == cli("odds", "d20+5 vs 15", "--json").record


def test_a_held_roll_is_hidden_from_the_overlays_token_even_across_a_restart(live):
    live.api.post("/do/hold")
    live.throw(*DICE)
    (roll,) = live.api.get("/rolls").json()
    assert roll["id"] not in live.viewer.get("/state").text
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
    stream = cli("cameras", f"{live.address}/api/camera.mjpg?token={live.tokens.view}", "--json").record
    assert (stream["width"], stream["height"]) == (640, 360)


def test_bad_requests_name_their_cause_and_change_nothing(live):
    roll = live.api.post("/rolls", json=TYPED).json()
    die = f"/rolls/{roll['id']}/dice"
    refusals = {
        "cannot show 49": live.api.patch(f"{die}/1", json={"value": 49}),
        "has no die 9": live.api.patch(f"{die}/9", json={"value": 1}),
        "body.value": live.api.patch(f"{die}/1", json={"value": "high"}),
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
        live.wait_until(lambda: len(live.session.table.lying) == 2)
        live.api.put("/game", content=bundled("samples", "games", "double-die.toml").read_bytes())
        live.stop()
    live.start()
    assert load_settings().source == other.address
    declared = live.api.post("/odds", json={"who": "skye", "against": "rock"}).json()
    assert (declared["odds"]["success"], declared["declaration"]["sides"]) == ("1123/1728", "order")
    assert live.api.get("/rolls").json() == []


def test_a_taken_port_gets_a_clear_message(live, cli):
    assert f"Port {live.port} is taken" in cli("serve", "--port", live.port).error


@contextmanager
def serving():
    """The `serve` command in a process of its own, which is killed at the end, and a client of it."""
    command = [sys.executable, "-m", "dicecam", "serve", bundled("samples", "demo.mp4"), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(
                base_url=server.stdout.readline().split()[1], timeout=60, trust_env=False
            ) as client:
                client.params = client.get("/api/token").json()
                yield server, client
        finally:
            server.kill()


def test_killing_the_server_loses_no_announced_roll(cli):
    with serving() as (_, client):
        announced = [client.post("/api/rolls", json={"dice": "d20=17"}).json()["id"] for _ in range(20)]
    assert set(announced) <= {record["id"] for record in cli("log", "--json").records}


def test_a_log_that_cannot_be_written_is_reported_in_the_terminal(dicecam_home):
    (dicecam_home / "rolls.sqlite").mkdir(parents=True)
    with serving() as (server, client):
        assert client.post("/api/rolls", json={"dice": "d20=17"}).is_success
        give_up = threading.Timer(60, server.kill)
        give_up.start()
        reported = any("Rolls are not being saved" in line for line in server.stderr)
        give_up.cancel()
    assert reported
