"""The Stream page's routes: OBS, webhooks and Discord's options. No answer holds a secret."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, ConfigDict

from dicecam.announce import obs
from dicecam.announce.webhook import WebhookSettings
from dicecam.errors import DicecamError
from dicecam.web.routes.context import TheAccess, TheSession

router = APIRouter(prefix="/stream")

Json = dict[str, Any]
_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")


class Changes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    discord_photo: bool = False
    cues: tuple[obs.Cue, ...] = ()


@router.get("")
def outputs(session: TheSession) -> Json:
    return session.outputs.settings.without_secrets()


@router.patch("")
def change_outputs(session: TheSession, changes: Changes) -> Json:
    session.outputs.change(**{name: getattr(changes, name) for name in changes.model_fields_set})
    return outputs(session)


@router.post("/discord/test")
def test_discord(session: TheSession) -> Json:
    session.outputs.send_test("discord")
    return {}


@router.post("/webhooks")
def add_webhook(session: TheSession, webhook: WebhookSettings) -> Json:
    session.outputs.add_webhook(webhook)
    return outputs(session)


@router.delete("/webhooks/{webhook_id}")
def remove_webhook(session: TheSession, webhook_id: str) -> Json:
    session.outputs.remove_webhook(webhook_id)
    return outputs(session)


@router.post("/webhooks/{webhook_id}/test")
def test_webhook(session: TheSession, webhook_id: str) -> Json:
    session.outputs.send_test(f"webhook {webhook_id}")
    return {}


@router.put("/obs")
def connect_obs(session: TheSession, settings: obs.ObsSettings) -> Json:
    """The settings are kept only if OBS takes them."""
    obs.scenes_and_media(settings)
    session.outputs.change(obs=settings)
    return outputs(session)


@router.delete("/obs")
def forget_obs(session: TheSession) -> Json:
    session.outputs.change(obs=None)
    return outputs(session)


@router.get("/obs/sources")
def obs_sources(session: TheSession) -> dict[str, list[str]]:
    return obs.scenes_and_media(session.outputs.obs_settings())


@router.post("/obs/cue")
def try_cue(session: TheSession, cue: obs.Cue) -> Json:
    session.outputs.try_cue(cue)
    return {}


@router.post("/obs/overlay")
def add_overlay(
    session: TheSession,
    access: TheAccess,
    request: Request,
    layout: Annotated[Literal["banner", "card", "minimal", "list", "order", "camera"], Body()] = "banner",
    parameters: Annotated[dict[str, str] | None, Body(max_length=20)] = None,
) -> dict[str, str]:
    settings = session.outputs.obs_settings()
    base = request.base_url
    if settings.host in _THIS_COMPUTER:
        base = base.replace(hostname="127.0.0.1")
    elif base.hostname in _THIS_COMPUTER:
        raise DicecamError(
            "OBS is on another computer. Start dicecam with --lan, "
            "and open the console at the address for phones"
        )
    query = {"token": access.tokens.view, "layout": layout}
    query |= {name: value for name, value in (parameters or {}).items() if name not in query}
    added = obs.add_overlay(
        settings, layout, str(base.replace(path="/overlay").replace_query_params(**query))
    )
    # Remembered, so that the source is reloaded whenever dicecam starts.
    session.outputs.change(obs=settings)
    return added
