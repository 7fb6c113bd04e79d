"""Sizes beyond which input is refused. All are well above what a table brings."""

MAX_POOL = 100
"""Dice of one colour in a Go First roll, or dice in one notation."""

MAX_KEEP_POOL = 30
"""Dice in a term that keeps the highest or lowest, whose exact odds cost much more."""

MAX_TABLE_POOL = 30
MAX_DICE_JUDGED = 500
MAX_NOTATION_LENGTH = 200
MAX_NAME_LENGTH = 200
MAX_GAME_FILE_BYTES = 1_000_000
