"""Where a phone finds the page that makes it the camera."""

from fastapi import APIRouter, Request

from dicecam.store.tokens import CAMERA
from dicecam.web.links import Link, link_to
from dicecam.web.phone import PhoneListener
from dicecam.web.routes.context import TheAccess

router = APIRouter()


@router.get("/phone")
def phone_links(request: Request, access: TheAccess) -> list[Link]:
    """One for each network that this computer is on, or none while it is not listening for a phone."""
    phone: PhoneListener = request.app.state.phone
    return [link_to(f"{site}/camera?token={access.tokens.issue(CAMERA).token}") for site in phone.sites()]
