"""What a table chooses once: its camera, its dice and its habits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from dicecam.capture.cameras import CameraOptions
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.paths import home
from dicecam.rules import declare
from dicecam.table.players import Players
from dicecam.text import choose_name, find_name, read_text
from dicecam.tracking.view import View
from dicecam.validation import refusal

VERSION = 2
"""Version 2 only added settings, so a version 1 file is read as it is."""
HABITS = ("one_set", "sides", "player_colour", "player_half", "tens_colour")
"""The settings that are also fields of every declaration."""
_KEYWORDS = ("rules", "sides", "player_half")
"""Typed in any spelling, and kept in the one that others compare them with."""
_KNOWN_AS = {"area": "watched area", "tilt_degrees": "camera's tilt", "name": "player's name"}
_MAX_FILE_BYTES = 100_000
_SMALLEST_AREA = 0.05

_Share = Annotated[float, Field(ge=0, le=1)]
_Side = Annotated[int, Field(ge=120, le=8192)]
_Text = Annotated[str, Field(max_length=2000)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    source: _Text = "0"
    area: tuple[_Share, _Share, _Share, _Share] | None = None
    mirror: bool = False
    tilt_degrees: Annotated[float, Field(ge=0, le=80)] | None = None
    width: _Side = CameraOptions.width
    height: _Side = CameraOptions.height
    direct_show: bool = False
    exposure: float | None = None

    phone: bool = False
    """The user has chosen to listen on the network for a phone's camera."""
    guided: bool = False
    """The first run's guide has been finished or skipped."""

    set: _Text | None = None
    """The first of `sets`."""
    sets: Annotated[tuple[_Text, ...], Field(max_length=20)] = ()
    players: Players = ()
    rules: _Text | None = None
    one_set: bool = False
    sides: _Text | None = None
    player_colour: _Text | None = None
    player_half: _Text | None = None
    tens_colour: _Text | None = None

    discord_webhook: _Text | None = Field(default=None, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _list_sets(cls, values: dict[str, Any]) -> dict[str, Any]:
        names = values.get("sets") or values.get("set")
        names = names if isinstance(names, list | tuple) else [names]
        return {**values, "set": names[0], "sets": names} if names[0] else values

    @field_validator("area")
    @classmethod
    def _check_area(cls, area: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if area and min(area[2] - area[0], area[3] - area[1]) < _SMALLEST_AREA:
            raise ValueError(
                "give left, top, right and bottom, spanning at least 0.05 of the picture each way"
            )
        return area

    @property
    def view(self) -> View:
        return View(self.mirror, self.area)

    @property
    def camera(self) -> CameraOptions:
        return CameraOptions(self.width, self.height, self.direct_show, self.exposure)

    @property
    def habits(self) -> dict[str, Any]:
        habits = {name: getattr(self, name) for name in HABITS}
        owned = ",".join(colour for player in self.players if not player.gm for colour in player.colours)
        return {**habits, "player_colour": self.player_colour or owned}

    @property
    def secrets(self) -> list[str | None]:
        """A stream's address may hold a password."""
        return [self.discord_webhook, self.source if "@" in self.source else None]

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy. A value of None puts a setting back to its default."""
        named = {choose_name(name, type(self).model_fields, "setting"): it for name, it in changes.items()}
        kept = self.model_dump(exclude={"set", "sets"} if {"set", "sets"} & named.keys() else None)
        values = {name: it for name, it in {**kept, **named}.items() if not _is_blank(it)}
        try:
            settings = self.model_validate(values)
        except ValidationError as error:
            raise DicecamError(refusal(error.errors()[0], _KNOWN_AS)) from None
        declared = declare({"rules": settings.rules, **settings.habits})
        return settings.model_copy(
            update={name: getattr(declared, name) for name in _KEYWORDS if name in values}
        )


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def load_settings(folder: Path | None = None) -> Settings:
    path = (folder or home()) / "settings.json"
    text = read_text(path, _MAX_FILE_BYTES) if path.is_file() else ""
    try:
        stored = json.loads(text.strip() or "{}")
        if not isinstance(stored, dict):
            raise DicecamError('settings go between braces, as in {"version": 1, "mirror": true}')
        if stored.pop(find_name("version", stored), VERSION) not in (1, "1", VERSION, str(VERSION)):
            raise DicecamError(f"this dicecam reads version 1 and version {VERSION} only: upgrade it")
        return Settings().changed(stored)
    except json.JSONDecodeError as error:
        raise DicecamError(f"{path}, line {error.lineno}: this is not JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise DicecamError(f"{path}: a value is too long, or is nested too deeply") from None
    except DicecamError as error:
        raise DicecamError(f"{path}: {error}") from None


def save_settings(changes: Mapping[str, Any], folder: Path | None = None) -> None:
    """Changes only what is named, so that one run's command-line options are never saved by accident."""
    stored = load_settings(folder).changed(changes).model_dump(exclude_defaults=True)
    stored.pop("set" if len(stored.get("sets", ())) > 1 else "sets", None)
    text = json.dumps({"version": VERSION, **stored}, indent=2)
    write_atomically((folder or home()) / "settings.json", f"{text}\n".encode())
