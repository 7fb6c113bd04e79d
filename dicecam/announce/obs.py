"""What dicecam does in OBS: it adds the overlay, and a roll can switch a scene or play a media source."""

import threading
from contextlib import AbstractContextManager, suppress
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce.ledger import Ledger
from dicecam.announce.moments import Moment, moments_of
from dicecam.announce.obs_client import NAME_TAKEN, NOT_FOUND, UNKNOWN_KIND, Obs, ObsRefusal, connected
from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord
from dicecam.text import quoted

_BROWSER = "browser_source"
_MEDIA_KINDS = ("ffmpeg_source", "vlc_source")
_SOURCE_PREFIX = "dicecam "

_Name = Annotated[str, Field(max_length=200)]


class ObsSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    host: Annotated[str, Field(max_length=253)] = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65535)] = 4455
    password: _Name = Field(default="", repr=False)

    def connect(self) -> AbstractContextManager[Obs]:
        return connected(self.host, self.port, self.password)


class Cue(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    when: Moment
    scene: _Name = ""
    media: _Name = ""
    back_after_s: Annotated[float, Field(ge=0, le=60)] = 0
    """When to return to the scene before. Never, if it is 0."""


class ObsCues:
    """Plays one cue for a roll: that of its most special moment."""

    def __init__(self, settings: ObsSettings, cues: tuple[Cue, ...], ledger: Ledger) -> None:
        self._settings = settings
        self._cues = {str(cue.when): cue for cue in cues}
        self._ledger = ledger
        self._closed = threading.Event()

    def __call__(self, record: RollRecord) -> bool:
        cue = next((self._cues[moment] for moment in moments_of(record) if moment in self._cues), None)
        if cue is None or self._ledger.get("obs", record["id"]):
            return False
        self._ledger.put("obs", record["id"], cue.when)
        self.play(cue)
        return True

    def play(self, cue: Cue) -> None:
        with self._settings.connect() as obs:
            before = _current_scene(obs)
            if cue.scene:
                _ask_about(obs, "scene", cue.scene, "SetCurrentProgramScene", sceneName=cue.scene)
            try:
                if cue.media:
                    restart = {
                        "inputName": cue.media,
                        "mediaAction": "OBS_WEBSOCKET_MEDIA_INPUT_ACTION_RESTART",
                    }
                    _ask_about(obs, "media source", cue.media, "TriggerMediaInputAction", **restart)
            finally:
                if cue.scene and cue.back_after_s:
                    self._closed.wait(cue.back_after_s)
                    # The streamer may have chosen another scene meanwhile.
                    if _current_scene(obs) == cue.scene:
                        obs.ask("SetCurrentProgramScene", sceneName=before)

    def close(self) -> None:
        self._closed.set()


def scenes_and_media(settings: ObsSettings) -> dict[str, list[str]]:
    with settings.connect() as obs:
        # OBS lists the scenes from the bottom up.
        scenes = [scene["sceneName"] for scene in reversed(obs.ask("GetSceneList")["scenes"])]
        inputs = obs.ask("GetInputList")["inputs"]
        return {
            "scenes": scenes,
            "media": [it["inputName"] for it in inputs if it["inputKind"] in _MEDIA_KINDS],
        }


def add_overlay(settings: ObsSettings, layout: str, address: str) -> dict[str, str]:
    """Each layout has one Browser Source, which is made or brought up to date, in the scene now showing."""
    source = _SOURCE_PREFIX + layout
    with settings.connect() as obs:
        scene, canvas = _current_scene(obs), obs.ask("GetVideoSettings")
        page = {
            "url": address,
            "is_local_file": False,
            "width": canvas["baseWidth"],
            "height": canvas["baseHeight"],
        }
        try:
            obs.ask("CreateInput", sceneName=scene, inputName=source, inputKind=_BROWSER, inputSettings=page)
        except ObsRefusal as refusal:
            if refusal.status == UNKNOWN_KIND:
                raise DicecamError(
                    "This OBS has no Browser Source. The build from obsproject.com has one"
                ) from None
            if refusal.status != NAME_TAKEN:
                raise
            if source not in _overlays(obs):
                raise DicecamError(f"Something else in OBS is called {quoted(source)}: rename it") from None
            obs.ask("SetInputSettings", inputName=source, inputSettings=page)
            _put_in_scene(obs, source, scene)
            _reload(obs, source)
    return {"source": source, "scene": scene}


def reload_overlays(settings: ObsSettings) -> None:
    """If OBS started first, its overlays failed to load, and it never tries them again by itself."""
    with suppress(DicecamError), settings.connect() as obs:
        for source in _overlays(obs):
            _reload(obs, source)


def _current_scene(obs: Obs) -> str:
    return str(obs.ask("GetCurrentProgramScene")["currentProgramSceneName"])


def _overlays(obs: Obs) -> list[str]:
    names = (each["inputName"] for each in obs.ask("GetInputList", inputKind=_BROWSER)["inputs"])
    return [name for name in names if name.startswith(_SOURCE_PREFIX)]


def _reload(obs: Obs, source: str) -> None:
    obs.ask("PressInputPropertiesButton", inputName=source, propertyName="refreshnocache")


def _put_in_scene(obs: Obs, source: str, scene: str) -> None:
    items = obs.ask("GetSceneItemList", sceneName=scene)["sceneItems"]
    if all(item["sourceName"] != source for item in items):
        obs.ask("CreateSceneItem", sceneName=scene, sourceName=source)


def _ask_about(obs: Obs, kind: str, name: str, request: str, **fields: object) -> None:
    try:
        obs.ask(request, **fields)
    except ObsRefusal as refusal:
        if refusal.status == NOT_FOUND:
            raise DicecamError(
                f"OBS has no {kind} called {quoted(name)}: choose another on the Stream page"
            ) from None
        raise
