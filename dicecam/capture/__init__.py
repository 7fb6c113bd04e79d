"""Picture files, cameras, videos and streams, as pictures and timestamped frames."""

import os

# OpenCV reads these once, so they are set before any module here imports it.
# Without the first, Windows can take 20 s to open a camera.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# We say what went wrong in one line of our own.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
