"""What dicecam does in OBS: it adds the overlay, and a roll can switch a scene or play a media source."""

import threading
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce.moments import Moment, fresh_moments
from dicecam.announce.obs_client import NAME_TAKEN, NOT_FOUND, UNKNOWN_KIND, Obs, ObsRefusal, connected
from dicecam.announce.output import Output, Supplies
from dicecam.errors import DicecamError
from dicecam.store.changes import Change
from dicecam.text import quoted

NAME = "obs"
_RETURN_AGAIN_S = 2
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


@dataclass(frozen=True)
class CueSettings:
    obs: ObsSettings
    cues: tuple[Cue, ...]
    card: str = NAME
    far_end: str = NAME

    def open(self, supplies: Supplies) -> Output:
        return Cues(self, supplies)


@dataclass(frozen=True)
class _Detour:
    """A cue's scene is showing for a while."""

    home: str
    scene: str
    timer: threading.Timer


class Cues(Output):
    """Plays one cue for a roll: that of its most special moment. A cue plays at once or not at all."""

    def __init__(self, settings: CueSettings, supplies: Supplies) -> None:
        self._obs = settings.obs
        self._cues = {str(cue.when): cue for cue in settings.cues}
        self._journal = supplies.journal
        self._opened_at = supplies.log.last_change
        self._has_reloaded = False
        self._detour: _Detour | None = None
        self._lock = threading.RLock()

    def deliver(self, change: Change) -> None:
        moments = fresh_moments(change, self._journal, NAME) if change.number > self._opened_at else []
        if cue := next((self._cues[moment] for moment in moments if moment in self._cues), None):
            self._journal.put(NAME, change.roll_id, cue.when)
            self.play(cue)

    def check(self) -> None:
        with self._obs.connect() as obs:
            # If OBS started first, its overlays failed to load, and it never tries them again by itself.
            for source in () if self._has_reloaded else _overlays(obs):
                _reload(obs, source)
            self._has_reloaded = True
            sources = _scenes_and_media(obs)
        for cue in self._cues.values():
            if cue.scene and cue.scene not in sources["scenes"]:
                raise _missing("scene", cue.scene)
            if cue.media and cue.media not in sources["media"]:
                raise _missing("media source", cue.media)

    def play(self, cue: Cue) -> None:
        with self._lock, self._obs.connect() as obs:
            if cue.scene:
                self._switch(obs, cue)
            if cue.media:
                restart = {"inputName": cue.media, "mediaAction": "OBS_WEBSOCKET_MEDIA_INPUT_ACTION_RESTART"}
                _ask_about(obs, "media source", cue.media, "TriggerMediaInputAction", **restart)

    def close(self) -> None:
        with self._lock, suppress(DicecamError):
            if detour := self._end_detour():
                self._go_home(detour)

    def _switch(self, obs: Obs, cue: Cue) -> None:
        showing = _current_scene(obs)
        _ask_about(obs, "scene", cue.scene, "SetCurrentProgramScene", sceneName=cue.scene)
        earlier = self._end_detour()
        if cue.back_after_s:
            home = earlier.home if earlier and earlier.scene == showing else showing
            self._begin_detour(home, cue.scene, cue.back_after_s)

    def _begin_detour(self, home: str, scene: str, seconds: float) -> None:
        timer = threading.Timer(seconds, self._time_is_up)
        timer.daemon, self._detour = True, _Detour(home, scene, timer)
        timer.start()

    def _end_detour(self) -> _Detour | None:
        detour, self._detour = self._detour, None
        if detour:
            detour.timer.cancel()
        return detour

    def _time_is_up(self) -> None:
        with self._lock:
            detour = self._detour
            # A newer cue may have taken over while this timer waited for the lock.
            if detour and detour.timer is threading.current_thread():
                self._detour = None
                try:
                    self._go_home(detour)
                except ObsRefusal:
                    pass  # The scene to return to has been deleted.
                except DicecamError:
                    self._begin_detour(detour.home, detour.scene, _RETURN_AGAIN_S)

    def _go_home(self, detour: _Detour) -> None:
        with self._obs.connect() as obs:
            # The streamer may have chosen another scene meanwhile.
            if _current_scene(obs) == detour.scene:
                obs.ask("SetCurrentProgramScene", sceneName=detour.home)


def scenes_and_media(settings: ObsSettings) -> dict[str, list[str]]:
    with settings.connect() as obs:
        return _scenes_and_media(obs)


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


def _scenes_and_media(obs: Obs) -> dict[str, list[str]]:
    # OBS lists the scenes from the bottom up.
    scenes = [scene["sceneName"] for scene in reversed(obs.ask("GetSceneList")["scenes"])]
    inputs = obs.ask("GetInputList")["inputs"]
    return {"scenes": scenes, "media": [it["inputName"] for it in inputs if it["inputKind"] in _MEDIA_KINDS]}


def _current_scene(obs: Obs) -> str:
    answer = obs.ask("GetCurrentProgramScene")
    # Older versions of OBS give only the second name, which newer ones are to drop.
    return str(answer.get("sceneName") or answer["currentProgramSceneName"])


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
            raise _missing(kind, name) from None
        raise


def _missing(kind: str, name: str) -> DicecamError:
    return DicecamError(f"OBS has no {kind} called {quoted(name)}: choose another on the Stream page")
