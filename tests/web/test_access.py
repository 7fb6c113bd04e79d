"""Every route against every token."""

import pkgutil
import re
from importlib import import_module

from fastapi import APIRouter
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dicecam.store.tokens import CAMERA, FOUNDRY, PLAYER, VIEW
from dicecam.web import routes
from dicecam.web.mounts import MOUNTS
from tests.web import route_reference

WITHOUT_A_TOKEN = {"/", "/overlay", "/player", "/camera", "/pairing"}
# Written out here and not taken from the server, so that opening a route takes a change in two places.
OPEN_TO = {
    VIEW: r"GET /api/(state|rolls|rolls/1/pictures/1|camera\.(jpg|mjpg)|openapi\.json)|WebSocket /api/events",
    PLAYER: r"GET /api/(state|rolls)|WebSocket /api/events|\w+ /api/(player|frames)(/.*)?",
    CAMERA: r"\w+ /api/frames(/.*)?",
    FOUNDRY: r"WebSocket /api/foundry/events",
}


def is_let_in(served, method, path, token):
    if method == "WebSocket":
        try:
            with connect(f"ws://127.0.0.1:{served.port}{path}?token={token}", proxy=None):
                return True
        except InvalidStatus:
            return False
    with served.stranger.stream(method, f"{served.address}{path}", params={"token": token}) as answer:
        return answer.status_code != 401 and not (
            answer.status_code == 403 and b"this token" in answer.read()
        )


def test_each_token_opens_its_own_routes_and_no_others(served):
    paths = served.api.get("/openapi.json").json()["paths"]
    every = [(method.upper(), path) for path in paths.keys() - WITHOUT_A_TOKEN for method in paths[path]]
    every += [
        route[:2] for mount in MOUNTS for route in route_reference.routes(mount) if route[0] == "WebSocket"
    ]
    every = sorted((method, re.sub(r"{\w+}", "1", path)) for method, path in every)
    assert len(every) > 80
    for role in (None, *OPEN_TO):
        token = {None: "wrong", VIEW: served.tokens.view}.get(role) or served.tokens.issue(role, "Ann").token
        opened = [f"{method} {path}" for method, path in every if is_let_in(served, method, path, token)]
        assert opened == [it for it in map(" ".join, every) if role and re.fullmatch(OPEN_TO[role], it)], role


def test_every_router_is_mounted():
    modules = (import_module(it.name) for it in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."))
    routers = [value for module in modules for value in vars(module).values() if isinstance(value, APIRouter)]
    assert set(map(id, routers)) == {id(mount.router) for mount in MOUNTS}


def test_the_manual_lists_the_routes_as_the_server_describes_them():
    assert route_reference.PAGE.read_text("utf-8") == route_reference.reference(), route_reference.__doc__
