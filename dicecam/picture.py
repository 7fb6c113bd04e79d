"""The type of a picture in memory."""

from typing import Any

import numpy as np

Picture = np.ndarray[Any, np.dtype[Any]]
"""Height x width x 3, 8-bit, in OpenCV's blue-green-red order."""
