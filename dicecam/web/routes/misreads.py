"""The route that saves a misread roll's video."""

from fastapi import APIRouter, Response

from dicecam.misreads.clips import file_name, report_of
from dicecam.web.routes.context import TheSession

router = APIRouter()


@router.get("/rolls/{roll_id}/report", response_class=Response)
def misread_report(session: TheSession, roll_id: str) -> Response:
    """A zip of the roll's last seconds of frames, the camera's settings and the corrected dice."""
    roll = session.log.get(roll_id)
    headers = {"Content-Disposition": f'attachment; filename="{file_name(roll)}"'}
    return Response(report_of(roll, session.folder).pack(), media_type="application/zip", headers=headers)
