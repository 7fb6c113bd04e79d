"""Several trays at one table, and what each keeps to itself."""

import json
from itertools import count

import cv2
import httpx
import numpy as np
import pytest

from dicecam.capture.pictures import decode_picture, encode_jpeg
from dicecam.misreads.report import MisreadReport
from dicecam.store.settings import load_settings
from tests.filming import FPS, Film, go_first, picture, plain

NUMBERS = count(1)
RED = [0, 0, 255]


@pytest.fixture
def table(served):
    served.api.put("/players", json=[{"name": "Skye"}, {"name": "Marek"}]).raise_for_status()
    served.api.patch("/settings", json={"source": "browser"}).raise_for_status()
    return served


def send(table, frames, afresh=True, **params):
    """Gives the last receipt. The frames carry their own times, so nobody waits for them."""
    numbers = [next(NUMBERS) for _ in frames]
    headers = [
        {
            "number": number,
            "time_s": number / FPS,
            "afresh": afresh and number == numbers[0],
            "patches": [None],
        }
        for number in numbers
    ]
    files = [("patches", encode_jpeg(frame, quality=90)) for frame in frames]
    answer = table.api.post(
        "/frames/patches", params=params, data={"frames": json.dumps(headers)}, files=files
    )
    return answer.raise_for_status().json()


def throw(table, *dice, **params):
    return send(table, Film().throw(*dice).wait(1).frames, **params)


def rolls(client):
    return [(roll["who"], [die["value"] for die in roll["dice"]]) for roll in client.get("/rolls").json()][
        ::-1
    ]


def seen_by(client, **params):
    return decode_picture(client.get("/camera.jpg", params=params).raise_for_status().content, "camera")


def is_like(shown, dice):
    return cv2.absdiff(shown, picture(dice)).max() < 100


def test_each_player_s_frames_make_their_own_rolls_and_the_overlay_follows(table):
    skyes, mareks = (plain("d20", 17, "blue", 0),), (plain("d20", 4, "blue", 2),)
    throw(table, *skyes, player="skye")
    assert is_like(seen_by(table.viewer), skyes)
    throw(table, *mareks, player="Marek")
    assert rolls(table.api) == [("Skye", [17]), ("Marek", [4])]
    assert is_like(seen_by(table.viewer), mareks)
    trays = table.api.get("/trays").json()
    assert [(tray["name"], tray["active"], len(tray["lying"])) for tray in trays[1:]] == [
        ("Skye's tray", False, 1),
        ("Marek's tray", True, 1),
    ]
    answer = table.api.post("/frames?player=Skey", content=encode_jpeg(picture()))
    assert '"Skey" is not at the table' in answer.json()["error"]


def test_one_roll_takes_the_player_s_dice_from_their_tray_and_the_gm_s_from_another(table):
    table.api.patch("/settings", json={"sets": "go-first", "owner": "gm"}).raise_for_status()
    table.api.get("/do/declare?kind=check&black=1&red=1&who=Skye").raise_for_status()
    throw(table, go_first("black", 47, 0), player="Skye")
    throw(table, go_first("red", 36, 0))
    [roll] = table.api.get("/rolls").json()
    assert (roll["who"], roll["outcome"], len(roll["dice"])) == ("Skye", "success", 2)


def test_a_secret_tray_holds_its_rolls_and_is_never_shown(table):
    secret = table.api.post("/trays", json={"owner": "gm", "secret": True}).json()["id"]
    public, hidden = (plain("d20", 17, "blue", 0),), (plain("d20", 4, "blue", 2),)
    throw(table, *public)
    assert throw(table, *hidden, tray=secret)["dice"] == []
    assert [values for _, values in rolls(table.viewer)] == [[17]]
    table.api.post("/do/reveal")
    assert [values for _, values in rolls(table.viewer)] == [[17], [4]]
    send(table, [picture(hidden)] * 3, tray=secret)
    assert is_like(seen_by(table.viewer), public) and is_like(seen_by(table.api, tray=secret), hidden)
    assert table.viewer.get("/camera.jpg", params={"tray": secret}).status_code == 503
    assert "Only the GM" in table.api.patch(f"/trays/{secret}", json={"owner": "Skye"}).json()["error"]


def test_a_player_s_link_films_only_their_own_tray_and_ends_with_their_seat(table):
    skyes, mareks = (
        table.api.post("/trays", json={"owner": name, "phone": True}).json() for name in ("Skye", "Marek")
    )
    link = httpx.URL(table.api.get("/phone", params={"tray": skyes["id"]}).json()[0]["address"])
    frame = encode_jpeg(picture())
    with httpx.Client(base_url=link.join("/api"), params=link.params, verify=False, trust_env=False) as phone:
        assert phone.post("/frames", content=frame).json()["tray"] == "Skye's tray"
        for other in ({"player": "Marek"}, {"tray": mareks["id"]}, {"tray": "main"}):
            assert phone.post("/frames", params=other, content=frame).status_code == 403
        assert phone.get("/player").json()["name"] == "Skye"
        assert {phone.get(path).status_code for path in ("/camera.jpg", "/trays", "/do/undo")} == {404}
        table.api.put("/players", json=[{"name": "Marek"}]).raise_for_status()
        assert phone.post("/frames", content=frame).status_code == 401
    assert list(load_settings().trays) == [mareks["id"]]


def test_a_ninth_tray_and_a_camera_that_cannot_open_are_refused_and_change_nothing(table):
    assert "does not exist" in table.api.post("/trays", json={"source": "no such camera"}).json()["error"]
    assert "command line" in table.api.post("/trays", json={"source": __file__}).json()["error"]
    answers = [table.api.post("/trays", json={}).json() for _ in range(8)]
    assert "at most 8" in answers[-1]["error"]
    assert len(table.api.delete(f"/trays/{answers[0]['id']}").json()) == 7


@pytest.mark.parametrize("mirror", [False, True])
def test_nothing_outside_the_watched_area_is_kept_or_served_and_boxes_still_fit(table, mirror):
    table.api.patch("/settings", json={"area": [0, 0, 0.75, 1], "mirror": mirror}).raise_for_status()
    die = plain("d20", 17, "blue", 0)
    frames = [frame.copy() for frame in Film().throw(die).wait(1).frames]
    for frame in frames:
        frame[:, 500:] = RED
    send(table, [cv2.flip(frame, 1) for frame in frames] if mirror else frames)
    [roll] = table.api.get("/rolls").json()
    table.wait_until(lambda: list(table.home.glob("clips/*.zip")))
    logged = decode_picture(table.api.get(f"/rolls/{roll['id']}/pictures/0").content, "logged")
    clip = [frame.picture for frame in MisreadReport.load(next(table.home.glob("clips/*.zip"))).frames()]

    def has_notes(shown):
        return bool((np.abs(shown.astype(int) - RED).max(axis=2) < 40).any())

    assert has_notes(seen_by(table.api))
    assert not any(
        map(has_notes, [logged, *clip, seen_by(table.viewer), seen_by(table.viewer, annotated=True)])
    )
    table.api.patch("/trays/main", json={"mirror": not mirror}).raise_for_status()
    assert not has_notes(seen_by(table.viewer)) and load_settings().area == (0.25, 0, 1, 1)
    left, top, right, bottom = roll["dice"][0]["box"]
    assert left < die.x < right and top < die.y < bottom
    assert cv2.absdiff(logged, frames[-1])[top:bottom, left:right].mean() < 8


def test_a_die_outside_the_area_is_remarked_on(table):
    table.api.patch("/settings", json={"area": [0, 0, 0.75, 1]}).raise_for_status()
    film = Film().throw(plain("d20", 17, "blue", 0), plain("d6", 4, "red", 5)).wait(1)
    assert "outside the watched area" in " ".join(send(table, film.frames)["advice"])
    assert "outside-area" in [each["problem"] for each in table.api.get("/checkup").json()["advice"]]
    assert send(table, [picture()] * 15, afresh=False)["advice"] == []


@pytest.mark.parametrize("choice", [None, [0, 0, 1, 0.9]])
def test_a_turned_phone_is_read_but_keeps_and_shares_no_picture_until_the_user_chooses(table, choice):
    def throw_turned(value):
        frames = Film().throw(plain("d20", value, "blue", 0)).wait(1).frames
        receipt = send(table, [cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE) for frame in frames])
        table.wait_until(lambda: rolls(table.api)[-1:] == [(None, [value])])
        logged = f"/rolls/{table.api.get('/rolls').json()[0]['id']}/pictures/0"
        return receipt, {table.viewer.get("/camera.jpg").status_code, table.api.get(logged).status_code}

    send(table, [picture()] * 4)
    table.api.patch("/settings", json={"area": [0, 0, 0.75, 1]}).raise_for_status()
    table.wait_until(lambda: load_settings().framing)
    table.stop()
    table.start()
    table.session.trays.start()

    receipt, statuses = throw_turned(17)
    assert "no longer fits" in receipt["advice"][0] and statuses == {503, 404}
    assert table.api.get("/checkup").json()["advice"][0]["problem"] == "area-unfit"
    assert not [*table.home.glob("clips/*"), *table.home.glob("learned/*")]
    send(table, [picture()] * 4)
    assert seen_by(table.viewer).shape == (360, 480, 3)
    send(table, [cv2.rotate(picture(), cv2.ROTATE_90_CLOCKWISE)] * 4)
    assert table.viewer.get("/camera.jpg").status_code == 503

    table.api.patch("/settings", json={"area": choice}).raise_for_status()
    receipt, statuses = throw_turned(4)
    assert receipt["area_fits"] and statuses == {200}


def test_a_practice_throw_is_seen_and_makes_no_roll(table):
    table.session.feed.practising_until = float("inf")
    assert len(throw(table, plain("d20", 17, "blue", 0))["dice"]) == 1
    table.api.post("/practice", json={"on": False}).raise_for_status()
    throw(table, plain("d20", 4, "blue", 2))
    assert rolls(table.api) == [(None, [4])]


def test_learned_pictures_go_with_their_roll_with_all_pictures_and_with_their_tray(table):
    throw(table, plain("d8", 5, "blue", 0), player="Skye")
    throw(table, plain("d12", 7, "red", 2), player="Marek")
    table.wait_until(lambda: len(list(table.home.glob("clips/*.zip"))) == 2)
    mareks, skyes = table.api.get("/rolls").json()

    def kept():
        shapes = [die["shape"] for die in table.api.get("/learned").json()]
        return sorted(shapes), *(len(list(table.home.glob(f"{it}/*"))) for it in ("learned", "clips"))

    assert kept() == (["d12", "d8"], 2, 2)
    table.api.delete(f"/rolls/{skyes['id']}").raise_for_status()
    assert kept() == (["d12"], 1, 1)
    (table.home / "learned" / "damaged.json").write_text("{")
    table.api.delete("/pictures").raise_for_status()
    table.api.patch(f"/rolls/{mareks['id']}/dice/1", json={"value": 7}).raise_for_status()
    assert kept() == ([], 0, 0)
    throw(table, plain("d8", 3, "blue", 2), player="Skye")
    table.wait_until(lambda: kept() == (["d8"], 1, 1))
    table.api.put("/players", json=[{"name": "Marek"}]).raise_for_status()
    assert kept() == ([], 0, 1)
