"""Bundled games and their follow-ups, played on a mat."""

from tests.table.mat import Mat, d

ANN, BO = {"name": "Ann", "colours": ["blue"]}, {"name": "Bo", "colours": ["red"]}


def earlier(record):
    return sorted(die["value"] for die in record["earlier_dice"])


def test_lifting_and_throwing_again_is_a_push():
    mat = Mat(game="year-zero", groups={"base": "yellow", "skill": "green"})
    lifted = d(6, 3, "yellow"), d(6, 1, "green")
    mat.throw(d(6, 1, "yellow"), *lifted).wait(10).lift(*lifted).throw(d(6, 6, "yellow"), d(6, 2, "green"))
    assert mat.told("result", "headline") == [
        (1, "success", "Success: 1 six (1 base bane) (rethrown, was 3 1)")
    ]
    assert (earlier(mat.last), mat.last["follow_ups"]) == ([1, 3], [])


def test_willpower_may_come_back_in_parts_and_never_takes_a_hunger_die():
    normal, hunger = [d(10, value, "black") for value in (2, 3, 8)], d(10, 1, "red")
    mat = Mat(game="vampire5", groups={"hunger": "red"}).declare(
        game="vampire5", target=2, groups={"hunger": "red"}
    )
    mat.throw(*normal, hunger).wait(10)
    assert mat.told("result") == [(1, "bestial-failure")]
    mat.lift(*normal[:2]).throw(d(10, 7, "black")).wait(5).throw(d(10, 4, "black"))
    assert (mat.told("result"), earlier(mat.last)) == ([(1, "win")], [2, 3])
    mat.clear().throw(*normal, hunger).wait(10).lift(hunger).throw(d(10, 9, "red"))
    assert [earlier(roll) for roll in mat.rolls[1:]] == [[], []]


def test_a_critical_hit_doubles_the_damage_while_another_player_rolls():
    mat = Mat([ANN, BO], game="dnd5e")
    mat.declare(game="dnd5e", check="attack", who="Ann", target=15, inputs={"damage": "d8+3"})
    mat.throw(d(20, 20, "blue")).wait(5).throw(d(8, 2, "red")).wait(5).throw(d(8, 4, "blue")).wait(5)
    mat.throw(d(8, 5, "blue"))
    assert mat.told("who", "outcome", "total") == [
        (1, "Ann", "critical-success", 20),
        (2, "Bo", None, 2),
        (3, "Ann", None, 12),
    ]
    mat.wait(5).clear().throw(d(20, 4, "blue"), d(20, 17, "blue"))
    assert (mat.last["total"], mat.last["parts"]["title"]) == (None, "Total 17 or Total 4")


def test_damage_that_is_thrown_with_the_attack_is_not_added_to_it():
    mat = Mat(game="dnd5e").declare(game="dnd5e", check="attack", target=15, inputs={"damage": "d8+3"})
    mat.throw(d(20, 16), d(8, 5))
    assert mat.told("result", "total") == [(1, "hit", 16), (2, None, 8)]
    assert Mat(game="dnd5e").throw(d(20, 16), d(6, 5), d(6, 1)).told("total") == [(1, 16), (2, 6)]


def test_a_straggler_is_not_the_roll_to_wound():
    mat = Mat(game="warhammer").declare(game="warhammer", target=3).throw(d(6, 4), d(6, 5)).throw(d(6, 6))
    assert [roll["parts"]["title"] for roll in mat.rolls] == ["3 hits"]


def test_a_miss_that_is_thrown_again_is_not_the_roll_to_wound():
    mat, miss = Mat(game="warhammer").declare(game="warhammer", target=3, inputs={"wound": 4}), d(6, 1)
    mat.throw(miss, d(6, 4), d(6, 5)).wait(10).lift(miss).throw(d(6, 3)).wait(10)
    mat.clear().throw(d(6, 2), d(6, 4), d(6, 6))
    assert [roll["parts"]["title"] for roll in mat.rolls] == ["3 hits", "2 wounds"]


def test_the_next_d20_is_no_heroic_inspiration():
    mat = Mat(game="dnd5e").throw(d(20, 3)).wait(5).clear().throw(d(20, 12))
    assert mat.told("total", "earlier_dice") == [(1, 3, []), (2, 12, [])]


def test_hit_then_wound_then_the_defender_saves():
    mat = Mat([ANN, BO], game="warhammer")
    mat.declare(game="warhammer", who="Ann", target=3, inputs={"pool": 4, "wound": 4, "save": 5})
    for colour, values in (("blue", (3, 6, 2, 5)), ("blue", (4, 1, 6)), ("red", (5, 2))):
        mat.clear().throw(*(d(6, value, colour) for value in values)).wait(10)
    assert [roll["parts"]["title"] for roll in mat.rolls] == ["3 hits", "2 wounds", "1 saved, 1 not"]
    assert mat.last["who"] != "Ann"


def test_two_players_colours_make_one_turn_of_catan():
    assert Mat([ANN, BO], game="catan").throw(d(6, 3, "blue"), d(6, 4, "red")).told("result") == [
        (1, "robber")
    ]


def test_hope_and_fear_name_no_owner_even_if_a_player_has_the_colour():
    mat = Mat([ANN, BO], game="daggerheart", groups={"hope": "blue", "fear": "red"})
    assert mat.throw(d(12, 3, "blue"), d(12, 9, "red")).told("who", "headline") == [(1, None, "12 with Fear")]


def test_each_player_s_own_pair_and_a_trait_die_keep_their_owner():
    players = [{"name": "Ann", "colours": ["blue", "white"]}, {"name": "Bo", "colours": ["red", "black"]}]
    mat = Mat(players, game="daggerheart", groups={"hope": ["white", "red"], "fear": ["blue", "black"]})
    mat.throw(d(12, 3, "blue"), d(12, 9, "white"), d(12, 1, "red"), d(12, 2, "black"))
    assert mat.told("headline") == [(1, "Ann. 12 with Hope"), (2, "Bo. 3 with Fear")]
    assert Mat(players, game="savage-worlds").throw(d(8, 5, "red"), d(6, 2, "red")).last["who"] == "Bo"


def test_two_players_throw_their_moves_at_once():
    mat = Mat([ANN, BO], game="pbta").throw(d(6, 3, "blue"), d(6, 6, "red"), d(6, 4, "blue"), d(6, 5, "red"))
    assert mat.told("who", "result") == [(1, "Ann", "weak-hit"), (2, "Bo", "strong-hit")]


def test_a_lone_damage_die_does_not_spoil_the_next_move():
    mat = Mat(game="pbta").throw(d(6, 4)).wait(20).clear().throw(d(6, 3), d(6, 3))
    assert mat.told("headline") == [(1, "Total 4"), (2, "Miss: 6")]


def test_an_ace_is_thrown_again_with_nothing_declared():
    ace = d(8, 8)
    mat = Mat(game="savage-worlds").throw(ace, d(6, 2)).wait(10).lift(ace).throw(d(8, 5))
    assert mat.told("result", "total") == [(1, "raise", 13)]


def test_four_dice_for_willpower_get_no_verdict_until_somebody_names_them():
    dice = [d(10, value) for value in (2, 3, 4, 5, 8)]
    mat = Mat(game="vampire5").declare(game="vampire5", target=2).throw(*dice).wait(10)
    mat.lift(*dice[:4]).throw(*(d(10, value) for value in (6, 7, 9, 2))).restart()
    assert mat.told("state", "total") == [(1, "decided", 1), (2, "unsure", None)]
    assert "Willpower takes 1 to 3 of roll 1's dice, not 4" in mat.rolls[1]["headline"]
    assert mat.name(2, game="vampire5", check="test").told("total") == [(1, 1), (2, 3)]
    assert [play.roll.number for play in mat.state.plays] == [2]


def test_a_miscounted_follow_up_can_be_thrown_again():
    kept, lifted = d(10, 8), d(10, 2)
    mat = Mat(game="vampire5").throw(kept, lifted).wait(10).lift(lifted).throw(d(10, 3), d(10, 4))
    mat.wait(10).lift(d(10, 3), d(10, 4)).throw(d(10, 7))
    assert (mat.told("total"), earlier(mat.rolls[0])) == ([(1, 2), (2, None)], [2])


def test_three_dice_to_wound_after_two_hits_are_too_many():
    mat = Mat(game="warhammer").declare(game="warhammer", target=3, inputs={"wound": 4})
    mat.throw(d(6, 1), d(6, 4), d(6, 5)).wait(10).clear().throw(d(6, 2), d(6, 4), d(6, 6))
    assert mat.told("state") == [(1, "decided"), (2, "impossible")]
    mat.wait(5).clear().throw(d(6, 5), d(6, 1))
    assert [roll["parts"]["title"] for roll in mat.rolls] == ["2 hits", "1 wound"]


def test_damage_in_another_colour_than_the_table_s_groups_is_only_added_up():
    mat = Mat(game="daggerheart", groups={"hope": "white", "fear": "black"})
    assert mat.throw(d(12, 4, "green"), d(12, 4, "green")).told("headline") == [(1, "Total 8")]
    mat = Mat(game="savage-worlds", groups={"wild": "red"}).throw(d(8, 5), d(6, 3)).wait(10).clear()
    assert mat.throw(d(8, 5), d(6, 3, "red")).told("result", "total") == [(1, None, 8), (2, "success", 5)]


def test_a_miscounted_follow_up_leaves_another_player_s_roll_alone():
    own = [d(10, value, "blue") for value in (2, 3, 4, 5, 8)]
    mat = Mat([ANN, BO], game="vampire5").throw(*own).wait(10).lift(*own[:4])
    mat.throw(d(10, 7, "red"), d(10, 8, "red"), *(d(10, value, "blue") for value in (6, 7, 9, 2)))
    assert mat.told("who", "total") == [(1, "Ann", 1), (2, "Bo", 2), (3, "Ann", None)]


def test_damage_that_looks_like_a_move_is_damage_after_a_hit_that_deals_it():
    mat = Mat(game="pbta").declare(game="pbta", inputs={"damage": "2d6+1"})
    for values in ((4, 4), (1, 2), (3, 3)):
        mat.throw(*(d(6, value) for value in values)).wait(10).clear()
    assert mat.told("total", "result") == [(1, 8, "weak-hit"), (2, 4, None), (3, 6, "miss")]
    mat.declare(game="pbta", inputs={"damage": "2d6+1"}).throw(d(6, 1), d(6, 2))
    assert (mat.last["result"], mat.last["follow_ups"]) == ("miss", [])
