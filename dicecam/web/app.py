"""Puts the routes together. A new router goes in one of the lists below, by who may use it."""

import mimetypes

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.web.access import Access, Gate
from dicecam.web.hub import Hub
from dicecam.web.routes import calibration, controls, dice_sets, fairness, pages, rolls, setup, watching
from dicecam.web.routes.context import require_control, require_token

_FOR_ANYONE = [pages.router]
_FOR_EITHER_TOKEN = [watching.router]
_FOR_THE_CONTROL_TOKEN = [controls.router, rolls.router, setup.router]
_FOR_THE_CONTROL_TOKEN += [calibration.router, dice_sets.router, fairness.router]


def create_app(session: Session, access: Access) -> FastAPI:
    # Some Windows registries call scripts plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI's own documentation pages load from the internet.
    app = FastAPI(openapi_url=None)
    app.state.session, app.state.access, app.state.hub = session, access, Hub(session)
    for router in _FOR_ANYONE:
        app.include_router(router)
    for router in _FOR_EITHER_TOKEN:
        app.include_router(router, prefix="/api", dependencies=[Depends(require_token)])
    for router in _FOR_THE_CONTROL_TOKEN:
        app.include_router(router, prefix="/api", dependencies=[Depends(require_control)])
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
