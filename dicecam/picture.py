"""The types of pictures and other arrays in memory."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]

Picture = Array
"""Height x width x 3, 8-bit, in OpenCV's blue-green-red order."""
