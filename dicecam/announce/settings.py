"""The choices made on the Stream page, kept in `outputs.json`. Some are secrets."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce.obs import Cue, ObsSettings
from dicecam.announce.webhook import WebhookSettings
from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.text import read_text

MOST_WEBHOOKS = 10
_MAX_FILE_BYTES = 100_000


class OutputSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    discord_photo: bool = False
    obs: ObsSettings | None = None
    cues: Annotated[tuple[Cue, ...], Field(max_length=20)] = ()
    webhooks: tuple[WebhookSettings, ...] = ()

    def without_secrets(self) -> dict[str, Any]:
        return {
            **self.model_dump(exclude={"version": True, "obs": {"password"}}),
            "webhooks": [
                {**it.model_dump(exclude={"address"}), "receiver": it.receiver} for it in self.webhooks
            ],
        }


def load_output_settings(path: Path) -> OutputSettings:
    if not path.is_file():
        return OutputSettings()
    try:
        settings = OutputSettings.model_validate_json(read_text(path, _MAX_FILE_BYTES))
        settings.without_secrets()
    except (ValueError, DicecamError):
        raise DicecamError(
            f"{path} is damaged or is from a newer dicecam, so OBS and webhooks are off. "
            "Restore it, or delete it and set them up again"
        ) from None
    return settings


def save_output_settings(settings: OutputSettings, path: Path) -> None:
    # A file that cannot be read may hold the only copy of an address, so it is not written over.
    load_output_settings(path)
    write_atomically(path, f"{settings.model_dump_json(indent=2)}\n".encode())
