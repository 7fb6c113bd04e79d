"""The last seconds of frames, kept in case a roll is reported as misread."""

from dicecam.capture.frames import Frame

_MOST_FRAMES = 20
_ALL_KEPT_FOR_S = 0.5
_OLDER_STEP_S = 0.19


class Recording:
    """Every frame in which the dice stopped, and fewer of those before, to save memory."""

    def __init__(self) -> None:
        self._older: list[Frame] = []
        self._newest: list[Frame] = []

    @property
    def frames(self) -> tuple[Frame, ...]:
        return (*self._older, *self._newest)

    def add(self, frame: Frame) -> None:
        self._newest.append(frame)
        while frame.time_s - self._newest[0].time_s > _ALL_KEPT_FOR_S or len(self._newest) == _MOST_FRAMES:
            old = self._newest.pop(0)
            if not self._older or old.time_s - self._older[-1].time_s >= _OLDER_STEP_S:
                self._older.append(old)
        del self._older[: len(self._newest) - _MOST_FRAMES]
