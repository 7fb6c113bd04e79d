"""Short ways to write readings in tests."""

from dicecam.dice import Doubt, Reading
from dicecam.rules import declare, judge, parse_dice


def go_first(**colours):
    """`go_first(black="41,8", red=36)`"""
    return [die for colour, values in colours.items() for die in parse_dice(str(values), colour)]


def double_die(player, gm):
    return parse_dice(player, "player") + parse_dice(gm, "gm")


def doubtful(colour, *plausible, doubt=Doubt.VALUE, shape="d12", **more):
    value = plausible[0] if plausible else None
    return Reading(shape, value, colour, doubt=doubt, plausible=plausible, **more)


def verdict(dice, **fields):
    return judge(dice, declare(fields, default_rules="go-first"))


def held(verdict):
    return sorted(hold.die for hold in verdict.holds)
