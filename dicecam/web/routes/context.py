"""What a route can ask for by naming it as a parameter's type."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import HTTPConnection

from dicecam.session import Session
from dicecam.web.access import Access


async def _session(connection: HTTPConnection) -> Session:
    session: Session = connection.app.state.session
    return session


async def _access(connection: HTTPConnection) -> Access:
    access: Access = connection.app.state.access
    return access


TheSession = Annotated[Session, Depends(_session)]
TheAccess = Annotated[Access, Depends(_access)]


def one_for_the_server(make: Callable[[Session], object]) -> Any:
    """A dependency that is made from the session when a route first asks for it, and then kept."""

    async def kept(connection: HTTPConnection, session: TheSession) -> object:
        if not hasattr(connection.app.state, make.__name__):
            setattr(connection.app.state, make.__name__, make(session))
        return getattr(connection.app.state, make.__name__)

    return Depends(kept)
