"""Narrow tokens, and other web sites that the user approves."""

import json

import pytest
from websockets.exceptions import InvalidStatus

from dicecam.errors import DicecamError
from dicecam.store.tokens import CAMERA, PLAYER, load_tokens

SITE = {"Origin": "https://game.example"}
OTHER_SITE = {"Origin": "https://other.example"}
VERSION_1 = {"version": 1, "control": "c" * 24, "view": "v" * 24}


def ask_for_access(served, headers):
    return served.stranger.post(f"{served.address}/pairing", json={"role": "foundry"}, headers=headers)


def state_of(served, token, headers=SITE):
    answer = served.stranger.get(f"{served.address}/pairing", params={"token": token}, headers=headers)
    return answer.json()["state"]


def test_a_version_1_file_keeps_its_tokens_and_gains_grants(tmp_path):
    path = tmp_path / "tokens.json"
    path.write_text(json.dumps(VERSION_1))
    ana = load_tokens(path).issue(PLAYER, "Ana")
    tokens = load_tokens(path)
    assert (tokens.control, tokens.view) == (VERSION_1["control"], VERSION_1["view"])
    assert tokens.issue(PLAYER, "ana") == tokens.find(ana.token) == ana
    assert tokens.issue(PLAYER, "Bo").token != ana.token
    tokens.revoke(ana.id)
    assert [grant.name for grant in load_tokens(path).grants] == ["Bo"]


@pytest.mark.parametrize("change", [{"version": 99}, {"view": "c" * 24}, {"control": ""}, {"grants": [{}]}])
def test_a_damaged_file_is_named_and_left_alone(tmp_path, change):
    path = tmp_path / "tokens.json"
    path.write_text(text := json.dumps(VERSION_1 | change))
    with pytest.raises(DicecamError, match=r"tokens\.json is damaged"):
        load_tokens(path)
    assert path.read_text() == text


def test_a_narrow_token_opens_no_route_that_does_not_name_its_role(live):
    player = live.api.post("/guests", json={"name": "Ana"}).json()
    for token in (player["token"], live.tokens.issue(CAMERA).token):
        for path in ("/camera.jpg", "/choices", "/guests", "/log.csv"):
            assert live.stranger.get(path, params={"token": token}).status_code in (401, 403), path
    assert player["links"] == []
    assert player["token"] not in live.api.get("/guests").text


def test_another_site_gets_in_once_approved_and_only_with_its_own_token(served):
    asked = ask_for_access(served, SITE)
    token, code = asked.json()["token"], asked.json()["code"]
    assert asked.headers["access-control-allow-origin"] == SITE["Origin"]
    assert state_of(served, token) == "waiting"
    assert served.tokens.find(token) is None
    preflight = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    assert served.stranger.options("/state", headers=SITE | preflight).status_code == 403

    [guest] = served.api.get("/guests").json()
    assert (guest["origin"], guest["code"]) == (SITE["Origin"], code)
    served.api.patch(f"/guests/{guest['id']}", json={"approved": True})
    served.stop()
    served.start()
    assert state_of(served, token) == "approved"
    assert state_of(served, token, OTHER_SITE) == "refused"
    allowed = served.stranger.options("/state", headers=SITE | preflight)
    assert allowed.headers["access-control-allow-origin"] == SITE["Origin"]
    for client in (served.api, served.viewer, served.stranger):
        assert client.get("/state", headers=SITE).status_code == 401
    with pytest.raises(InvalidStatus), served.events(served.tokens.view, origin=SITE["Origin"]):
        pass

    served.api.delete(f"/guests/{guest['id']}")
    assert state_of(served, token) == "refused"
    assert served.stranger.options("/state", headers=SITE | preflight).status_code == 403


def test_requests_for_access_can_be_refused_and_do_not_pile_up(served):
    for headers in ({}, {"Origin": "null"}):
        assert ask_for_access(served, headers).status_code == 400
    first, second = (ask_for_access(served, SITE).json()["token"] for _ in range(2))
    assert (state_of(served, first), state_of(served, second)) == ("refused", "waiting")
    [guest] = served.api.get("/guests").json()
    assert served.api.patch(f"/guests/{guest['id']}", json={"approved": False}).json() == []
    assert state_of(served, second) == "refused"
