"""The rules of play, as pure functions: declare a roll, see its odds, judge the dice.

    roll = declare({"kind": "attack", "black": 3, "red": 2})
    roll.pool_words, roll.odds()
    verdict = judge(readings, roll)

docs/rules-api.md lists the fields of a declaration and of a verdict.
"""

from dicecam.rules.declaration import Declaration, judge
from dicecam.rules.declaring import KINDS, RULES, declare
from dicecam.rules.difficulty import odds_table
from dicecam.rules.game import Game
from dicecam.rules.game_file import load_game, parse_game
from dicecam.rules.typed import parse_dice
from dicecam.rules.verdict import Hold, Outcome, PoolDice, State, Verdict

__all__ = [
    "KINDS",
    "RULES",
    "Declaration",
    "Game",
    "Hold",
    "Outcome",
    "PoolDice",
    "State",
    "Verdict",
    "declare",
    "judge",
    "load_game",
    "odds_table",
    "parse_dice",
    "parse_game",
]
