"""The one error that dicecam raises on purpose."""


class DicecamError(Exception):
    """Something the user can put right. The message is one line that names the cause."""
