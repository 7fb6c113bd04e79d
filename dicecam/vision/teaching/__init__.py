"""Teaches the reader a user's own dice from a few examples, on top of the shipped networks."""

from dicecam.vision.networks import fingerprint
from dicecam.vision.teaching.estimating import Confusion, Estimate, estimate
from dicecam.vision.teaching.examples import Example, TaughtKind, example_at, example_of
from dicecam.vision.teaching.features import DescribedExample, Description, describe_example
from dicecam.vision.teaching.specialist import Specialist

__all__ = [
    "Confusion",
    "DescribedExample",
    "Description",
    "Estimate",
    "Example",
    "Specialist",
    "TaughtKind",
    "describe_example",
    "estimate",
    "example_at",
    "example_of",
    "fingerprint",
]
