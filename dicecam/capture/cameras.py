"""Cameras plugged into this computer."""

import sys
import threading
import time
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from dicecam.capture import live
from dicecam.errors import DicecamError
from dicecam.text import name_key

_PERMISSION_WAIT_S = 20


@dataclass(frozen=True)
class Camera:
    index: int
    name: str


@dataclass(frozen=True)
class CameraOptions:
    width: int = 1280
    height: int = 720
    direct_show: bool = False
    exposure: float | None = None
    """In the driver's own units. None leaves the camera's exposure alone."""


def list_cameras(options: CameraOptions) -> list[Camera]:
    found = [Camera(info.index, info.name or "Camera") for info in enumerate_cameras(_backend(options))]
    return sorted(found, key=lambda camera: camera.index)


def find_camera(wanted: str, options: CameraOptions) -> Camera | None:
    """The camera with this index, this name, or the only name that contains this text."""
    cameras = list_cameras(options)
    if wanted.isdecimal() and len(wanted) < 3:
        # Virtual cameras are not always listed, so an index is tried whether or not it is.
        return next((each for each in cameras if each.index == int(wanted)), Camera(int(wanted), "Camera"))
    key = name_key(wanted)
    matches = [each for each in cameras if key == name_key(each.name)]
    matches = matches or [each for each in cameras if key and key in name_key(each.name)]
    if len(matches) > 1:
        choices = ", ".join(f"{each.index} ({each.name})" for each in matches)
        raise DicecamError(f'"{wanted}" fits several cameras, so give its number: {choices}')
    return matches[0] if matches else None


def ask_permission(camera: Camera, options: CameraOptions) -> None:
    """macOS asks the user only from the main thread, and refuses to open the camera while it asks."""
    if sys.platform == "darwin" and threading.current_thread() is threading.main_thread():
        give_up_at = time.monotonic() + (_PERMISSION_WAIT_S if camera in list_cameras(options) else 0)
        while not cv2.VideoCapture(camera.index).isOpened() and time.monotonic() < give_up_at:
            time.sleep(1)


def camera_shots(wanted: str, options: CameraOptions) -> live.Shots:
    # Looked up on every connection, because a camera that is plugged in again may get another index.
    camera = find_camera(wanted, options)
    capture = cv2.VideoCapture(camera.index, _backend(options)) if camera else None
    if capture is None or not capture.isOpened():
        raise DicecamError(
            f"Camera {wanted} cannot be opened: it is unplugged, in use by another program such as OBS, "
            "or not permitted (`dicecam cameras` lists them)"
        )
    before: dict[int, float] = {}
    try:
        _ask_for_format(capture, options)
        if options.exposure is not None:
            before = {key: capture.get(key) for key in (cv2.CAP_PROP_EXPOSURE, cv2.CAP_PROP_AUTO_EXPOSURE)}
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, 1 if _backend(options) == cv2.CAP_V4L2 else 0)
            capture.set(cv2.CAP_PROP_EXPOSURE, options.exposure)
        while (read := capture.read())[0]:
            yield read[1]
    finally:
        for key, value in before.items():
            capture.set(key, value)
        capture.release()


def _ask_for_format(capture: cv2.VideoCapture, options: CameraOptions) -> None:
    # Uncompressed 720p fits only 10 frames a second through USB 2. DirectShow wants the format last.
    wishes = [
        (cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
        (cv2.CAP_PROP_FRAME_WIDTH, options.width),
        (cv2.CAP_PROP_FRAME_HEIGHT, options.height),
    ]
    for key, value in wishes[1:] + wishes[:1] if options.direct_show else wishes:
        # Each change can take Windows seconds.
        if capture.get(key) != value:
            capture.set(key, value)


def _backend(options: CameraOptions) -> int:
    windows = cv2.CAP_DSHOW if options.direct_show else cv2.CAP_MSMF
    return {"win32": windows, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}.get(
        sys.platform, cv2.CAP_ANY
    )
