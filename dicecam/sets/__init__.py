"""A user's dice: what they are, the pictures that they were taught from, and the files that keep both."""

from dicecam.sets.dice_set import DiceSet
from dicecam.sets.library import load_set, load_sets, set_names

__all__ = ["DiceSet", "load_set", "load_sets", "set_names"]
