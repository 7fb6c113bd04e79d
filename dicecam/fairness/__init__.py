"""Whether one die's rolls show a bias. docs/fairness.md explains the statistics."""

from dicecam.fairness.faces import faces_of
from dicecam.fairness.report import FaceCount, Finding, Report, assess
from dicecam.fairness.roll_list import RollList, parse_roll_list, read_roll_list
from dicecam.fairness.roll_log import rolls_in_log

__all__ = [
    "FaceCount",
    "Finding",
    "Report",
    "RollList",
    "assess",
    "faces_of",
    "parse_roll_list",
    "read_roll_list",
    "rolls_in_log",
]
