"""Puts the routes together. Each module in `routes/` is mounted, under the token that its routers name."""

import mimetypes
import pkgutil
from importlib import import_module

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.web import routes
from dicecam.web.access import Access, Gate
from dicecam.web.hub import Hub
from dicecam.web.routes import pages
from dicecam.web.routes.context import require_control, require_token

_ROUTERS = {
    "open_router": ("", []),
    "view_router": ("/api", [Depends(require_token)]),
    "router": ("/api", [Depends(require_control)]),
}
"""What a module may call a router, with the prefix and the check that it then gets."""


def create_app(session: Session, access: Access) -> FastAPI:
    # Some Windows registries call scripts plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI's own documentation pages load from the internet.
    app = FastAPI(openapi_url=None)
    app.state.session, app.state.access, app.state.hub = session, access, Hub(session)
    for found in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        module = import_module(found.name)
        for name, (prefix, checks) in _ROUTERS.items():
            if router := getattr(module, name, None):
                if module is pages:
                    prefix, checks = _ROUTERS["open_router"]
                app.include_router(router, prefix=prefix, dependencies=checks)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    for kind in (DicecamError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Gate, access=access)
    return app


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)
    return JSONResponse({"error": str(error)}, 400)
