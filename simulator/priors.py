"""Weights set by hand, which the fit is drawn towards. They hold where the simulator has few examples."""

_SCENERY = {
    "scenery": -5.5,
    "in mat": 8,
    "camera carried": 9,
    "carried, at a hand": -3,
    "unspotted": 3,
    "unread": 1.5,
    "solid, and unread": -4,
    "faint and doubted": 12,
    "doubted": 3,
    "odd size": 4,
    "flown": -7,
    "slid by a hand": 6,
    "in a flight": -2,
    "came along": -1,
    "before the dice": 4,
    "doubted, and put down": 3,
    "solid, and came along": -4,
    "gone, and doubtful": 16,
}
_STORIES = ("hidden", "knocked", "pushed", "apart", "hit", "set down", "dropped", "with others")
_BY_STORY = {
    "at all": (6, 8, 4, -1, -1, 2, -1, -3),
    "distance": (0, -2.8, 0, 0, -1.5, -0.7, 0, -0.7),
    "same face": (2, 1.5, 2, 2.5, 1.5, 2, 1.5, 2),
    "other face": (-2, -0.5, 0, -3, 0, -1, -2, -2),
    "flown": (0, 0, -2, 0, -1, 0, -4, -2),
    "flight": (0, 0, -1, 0, 0, -2, -3.5, -1),
    "time away": (-0.5, -3, -1, -2, -0.3, -1, -2, -2),
    "others taken": (-1, 0, -2, -2, -1, -2, -1.5, -1),
    "others stayed": (0.5, 0, 0.5, 0, 4.5, 2, 1, 0.5),
    "among strangers": (-1, 0, -4, 0, 0.5, 0, 0, 0),
}
_PAIRS = {
    "other thing": -8,
    "was doubtful": -3,
    "other kind": -4.5,
    "tint apart": -1,
    "same pose": 1.5,
    "both in view": -7,
    "linked": 3,
    "found in the mat": 4.5,
    "knocked by nothing": -15,
    "hit long after": -4,
    "seen bare before": -3,
    "turned over slowly": -6,
}
LOG_ODDS: dict[str, float] = {
    **_SCENERY,
    **{f"{story}: {name}": row[at] for at, story in enumerate(_STORIES) for name, row in _BY_STORY.items()},
    **_PAIRS,
}
"""Of an arrival's being scenery, and of its being an absent thing."""

HELD = ("scenery", "in mat", "camera carried", "carried, at a hand")
"""Every die of a simulated evening was thrown, so the fit would come to believe that any die was."""

RATES = {
    "rolling": 1,
    "stirring": 0.5,
    "at a hand": 0.2,
    "found by the reader": 0.2,
    "counted once": 0.01,
    "counted twice": 0.2,
    "counted thrice": 1,
    "covered": 0.7,
    "much covered": 3,
    "covered at first": 3,
    "under a resting hand": 0.15,
    "flew out": 0.1,
    "stopped dead": 0.1,
}
"""Of missing dice."""
