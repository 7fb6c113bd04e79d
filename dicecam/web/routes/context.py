"""What a route can ask for by naming it as a parameter's type."""

from typing import Annotated

from fastapi import Depends, HTTPException, WebSocketException
from starlette.requests import HTTPConnection

from dicecam.session import Session
from dicecam.web.access import CONTROL, Access


async def _session(connection: HTTPConnection) -> Session:
    session: Session = connection.app.state.session
    return session


async def _access(connection: HTTPConnection) -> Access:
    access: Access = connection.app.state.access
    return access


TheSession = Annotated[Session, Depends(_session)]
TheAccess = Annotated[Access, Depends(_access)]


async def require_token(connection: HTTPConnection, access: TheAccess) -> str:
    role = access.role(connection)
    if role is None and connection.scope["type"] == "websocket":
        raise WebSocketException(1008)
    if role is None:
        raise HTTPException(401, "the token is missing or wrong: the console's Stream page has the addresses")
    return role


Role = Annotated[str, Depends(require_token)]


async def require_control(role: Role) -> None:
    if role != CONTROL:
        raise HTTPException(403, "this token can only watch")
