"""What the networks can name: solids, and the marks on their faces."""

SOLIDS = ("d4", "d6", "d8", "d10", "d12", "d20")
"""The tens die is the same solid as a d10; only its marks tell them apart."""

IS_DIE, IS_STACKED = 0, 1
SOLID_LOGITS, COLOUR_LOGITS = slice(2, 2 + len(SOLIDS)), slice(2 + len(SOLIDS), None)
"""Where each of the poser's answers about a whole die is."""

SYMBOL_COUNT = 45
"""Logos are trained as separate marks so that the features tell logos apart when a user teaches them."""

NUMERALS = (*(str(number) for number in range(49)), "00", "50", "60", "70", "80", "90")
PIPS = tuple(f"pips {number}" for number in range(1, 7))
APEXES = tuple(f"apex {number}" for number in range(1, 5))
SYMBOLS = tuple(f"symbol {number}" for number in range(SYMBOL_COUNT))
MARKS = (*NUMERALS, *PIPS, *APEXES, "other", *SYMBOLS, "minus", "plus", "blank")
MARK_INDEX = {mark: index for index, mark in enumerate(MARKS)}
OTHER = MARK_INDEX["other"]
"""From here on, no mark is a number."""
MINUS, BLANK = MARK_INDEX["minus"], MARK_INDEX["blank"]
