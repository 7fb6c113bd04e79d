"""Looking after the sets. A page names a set and never a path."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool

from dicecam.sets import library
from dicecam.sets.set_file import SUFFIX, pack, unpack
from dicecam.sets.summary import catalogue, contents
from dicecam.web.classroom import follow_set
from dicecam.web.messages import Json
from dicecam.web.routes.context import TheSession

router = APIRouter()


@router.get("/sets")
def list_sets() -> list[Json]:
    return catalogue()


@router.get("/sets/{name}")
def export(name: str) -> Response:
    dice_set = library.named_set(name)
    disposition = f"attachment; filename*=UTF-8''{quote(f'{dice_set.name}{SUFFIX}', safe='')}"
    return Response(
        pack(dice_set), media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


@router.put("/sets/{name}")
async def import_set(name: str, request: Request) -> Json:
    def add(data: bytes) -> Json:
        dice_set = unpack(data, library.free_name(name), "the file")
        library.add_set(dice_set)
        return contents(dice_set)

    return await run_in_threadpool(add, await request.body())


@router.patch("/sets/{name}")
def rename(session: TheSession, name: str, new_name: Annotated[str, Body(embed=True, alias="name")]) -> Json:
    old, new = library.rename_set(name, new_name)
    follow_set(session, old, new)
    return {"name": new}


@router.delete("/sets/{name}")
def remove(session: TheSession, name: str) -> Json:
    removed = library.remove_set(name)
    follow_set(session, removed, None)
    return {"name": removed}
