from pathlib import Path

import pytest
from dice_builders import double_die, go_first

from dicecam.errors import DicecamError
from dicecam.paths import bundled
from dicecam.rules import declare, judge, load_game, parse_game

GO_FIRST_FILE = bundled("samples", "games", "go-first.toml")
GO_FIRST = load_game(GO_FIRST_FILE)
DOUBLE_DIE = load_game(bundled("samples", "games", "double-die.toml"))
D20 = load_game(bundled("samples", "games", "d20.toml"))
# As the first release took them. Never edit them: every release must open them as they are.
VERSION_1 = Path(__file__).with_name("version-1")
GO_FIRST_START = 'rules = "go-first"\n[characters.Skye]\nPhysique = 3\n'
DOUBLE_DIE_START = 'rules = "double-die"\n[stats]\nStrength = ["Brawn"]\n'


@pytest.mark.parametrize(
    ("game", "names", "pool"),
    [
        (GO_FIRST, {"using": "Sword", "against": "Goblin"}, "3 black, 1 white, 2 red"),
        (GO_FIRST, {"using": "Sword", "against": "Goblin", "red": 5}, "3 black, 1 white, 5 red"),
        (GO_FIRST, {"using": "Bow", "red": 1}, "2 black, 1 white, 1 red"),
        (GO_FIRST, {"against": "cliff"}, "3 black, 2 red"),
        (GO_FIRST, {"against": "cliff", "stat": "agility"}, "2 black, 2 red"),
        (GO_FIRST, {"against": " rusted  LOCK", "who": "zoe"}, "3 black, 3 red"),
        (GO_FIRST, {"kind": "Defense", "against": "Goblin"}, "2 black, 2 red"),
        (GO_FIRST, {"using": "Slam", "against": "mill-troll"}, "3 black, 3 red, 1 blue"),
        (GO_FIRST, {"who": "A guest", "black": 1, "against": "Cliff"}, "1 black, 2 red"),
        (D20, {"using": "longsword", "against": "goblin"}, "d20+5 vs 13 crit 19"),
        (
            D20,
            {"using": "Athletics", "advantage": "dis", "modifier": -2, "target": 9},
            "2d20kl1+3 vs 9 nocrit",
        ),
        (D20, {"using": "Death save"}, "d20 vs 10"),
        (D20, {"who": "A guest", "using": "healing potion"}, "2d4+2"),
        (D20, {"who": "A guest", "notation": "d12", "against": "Ogre"}, "d12 vs 11"),
        (DOUBLE_DIE, {"against": "Rock", "penalty": 2}, "d6 + d8 - 2 against 2d6"),
        (DOUBLE_DIE, {"against": "Rock", "stat": "Social"}, "d10 + d8 against 2d6"),
        (DOUBLE_DIE, {"using": "Stealth", "gm": "2d12"}, "d8 + d4 against 2d12"),
        (
            DOUBLE_DIE,
            {"using": "Endurance", "against": "Fungal Guardian", "competence": "use spore"},
            "d6 + d8 against 2d6",
        ),
        (
            DOUBLE_DIE,
            {"using": "Persuasion", "against": "Fungal Guardian", "improvised": "d4"},
            "d10 + d6 against d6 + d4",
        ),
    ],
)
def test_names_give_the_pool(game, names, pool):
    roll = declare({"who": "Skye", **names}, game)
    assert roll.pool_words == pool
    assert declare(roll.to_json()) == declare(roll.to_json(), game) == roll


@pytest.mark.parametrize(
    ("game", "names", "dice", "headline"),
    [
        (
            DOUBLE_DIE,
            {"against": "rock"},
            double_die("d6=3,d8=4", "d6=2,d6=3"),
            "Skye shifts the rock: 7 against 5",
        ),
        (
            GO_FIRST,
            {"against": "Cliff"},
            go_first(black="1,1,8", red="3,36"),
            "Skye slips: red 36 beats black 8 (falls prone at the bottom)",
        ),
        (
            GO_FIRST,
            {"against": "Rusted lock"},
            go_first(black="1,48", red="3,3,6"),
            "Skye succeeds against Rusted lock: black 48 beats red 6",
        ),
        (
            GO_FIRST,
            {"against": "Goblin", "using": "taunt"},
            go_first(black="1,8", white=47, red=3),
            "CRITICAL HIT! Skye hits Goblin with Taunt: white 47 beats red 3",
        ),
    ],
)
def test_the_headline_is_in_the_games_words(game, names, dice, headline):
    assert judge(dice, declare({"who": "skye", **names}, game)).headline == headline


def test_a_game_lists_its_names_for_a_menu():
    assert {"name": "Goblin", "kinds": ["attack", "defence"], "using": ["Spear"]} in GO_FIRST.to_json()[
        "against"
    ]
    assert DOUBLE_DIE.to_json()["against"][0]["competence"] == ["Use Spore", "Entangle"]


@pytest.mark.parametrize(
    ("game", "names", "words"),
    [
        (GO_FIRST, {"who": "Skey"}, 'unknown character "Skey": did you mean "Skye"'),
        (GO_FIRST, {"against": "troll"}, 'did you mean "Mill Troll"'),
        (GO_FIRST, {"against": "Goblin"}, "an attack or a defence"),
        (GO_FIRST, {"against": "Mill Troll", "kind": "defence"}, "Slam or Millstone"),
        (GO_FIRST, {"against": "Cliff", "kind": "attack"}, "check, not attack"),
        (GO_FIRST, {"against": "Cliff", "who": None}, "name the character"),
        (GO_FIRST, {"using": "Sword", "against": "Goblin", "bonus": 2}, "bonus does not apply .* go-first"),
        (GO_FIRST, {"gm_bonus": 2}, "GM bonus does not apply"),
        (D20, {"using": "Shortbow"}, "unknown roll of Skye"),
        (D20, {"using": "Longsword", "against": "Gobiln"}, 'did you mean "Goblin"'),
        (DOUBLE_DIE, {"against": "Faded runes"}, 'name the skill with "using"'),
        (DOUBLE_DIE, {"against": "Rock", "using": "Lore"}, "Skye has no die for Mind"),
        (DOUBLE_DIE, {"against": "Fungal Guardian", "using": "Brawn"}, "or an improvised die"),
    ],
)
def test_a_wrong_or_missing_name_says_what_to_change(game, names, words):
    with pytest.raises(DicecamError, match=words):
        declare({"who": "Skye", **names}, game)


def test_the_advice_on_stats_and_skills_warns_and_allows():
    assert DOUBLE_DIE.warnings == ()
    assert len(parse_game(DOUBLE_DIE_START).warnings) == 2
    uneven = 'rules = "double-die"\n[stats]\nA = "a1,a2,a3,a4,a5"\n' + "".join(
        f'{s} = "{s}1,{s}2,{s}3,{s}4"\n' for s in "BCD"
    )
    assert ["A has 5, B has 4" in warning for warning in parse_game(uneven).warnings] == [True]


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "game.toml"
    path.write_bytes(GO_FIRST_FILE.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert load_game(path) == GO_FIRST


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Þór þá", "cp1252"),
        ("Áîðèñ", "utf-8"),
        ("Renée", "cp1252"),
        ("¿¿¿ Él ???", "cp1252"),
        ("Åsa Größe", "cp1252"),
        ("Иван", "utf-8"),
        ("小林", "utf-16-le"),
    ],
)
@pytest.mark.parametrize(
    "text", [GO_FIRST_START, GO_FIRST_FILE.read_text("utf-8").replace("ë", "e")], ids=len
)
def test_names_survive_their_encoding(tmp_path, text, name, encoding):
    (tmp_path / "game.toml").write_bytes(text.replace("Skye", name).encode(encoding))
    assert load_game(tmp_path / "game.toml").to_json()["who"][0] == name


@pytest.mark.parametrize(
    ("name", "encoding", "warnings"),
    [
        ("Иван", "cp1251", 1),
        ("Νίκος", "cp1253", 1),
        ("Łukasz", "cp1250", 1),
        ("Иван", "utf-16", 0),
        ("Ann", "cp1252", 0),
    ],
)
def test_a_file_that_may_be_garbled_gets_a_warning(cli, tmp_path, name, encoding, warnings):
    (path := tmp_path / "game.toml").write_bytes(f'game = "pbta"\n[characters."{name}"]\n'.encode(encoding))
    run = cli("odds", "--game", path)
    assert (run.status, run.err.count("save it as UTF-8\n")) == (0, warnings)


def test_dots_in_text_are_not_taken_for_nesting():
    assert parse_game(f'title = "{"." * 50}"  # {"." * 50}\n{GO_FIRST_START}').title == "." * 50


@pytest.mark.parametrize(
    ("game", "count", "label", "pool"),
    [
        (GO_FIRST, 11, "Defend v Mill Troll's Slam", "3 black, 3 red, 1 blue"),
        (DOUBLE_DIE, 13, "Endurance v Fungal Guardian's Entangle", "d6 + d8 against d6 + d8"),
        (D20, 6, "Longsword damage", "d8+3"),
    ],
)
def test_a_characters_named_rolls_each_declare_a_whole_roll(game, count, label, pool):
    rolls = {name: declare(fields, game) for name, fields in game.named_rolls("skye")}
    assert (len(rolls), rolls[label].pool_words) == (count, pool)
    assert all(roll.has_odds and roll.who == "Skye" for roll in rolls.values())
    assert list(game.named_rolls("A guest")) == []


def test_a_file_as_people_type_it():
    game = parse_game(
        """
        ```toml
        Rules = "Go First"
        [Character.小林]
        Force brute = "3"  # it's "strong"
        [Weapons]
        Hero's épée = \u201cforce  brute VS. FORTITUDE\u201d
        [creatures.Ночной дух]
        Defenses\u00a0= { fortitude = 2, Iron will = 1 }
        attack = { Bite = 2 }
        BLUE = "Yes"
        """
    )
    assert declare({"using": "hero\u2019s epee", "against": "ночной ДУХ"}, game).title == (
        "小林: attack with Hero's épée against Ночной дух"
    )
    bite = declare({"using": "bite", "against": "Ночной дух", "stat": "force brute"}, game)
    assert bite.pool_words == "3 black, 2 red, 1 blue"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "start the file with rules"),
        ('rules = "dubble-die"', 'at rules: .* did you mean "double-die"'),
        ('version = 3\nrules = "go-first"', "at version: .*upgrade"),
        (GO_FIRST_START + "Wits = d6", "line 4: .*quotes"),
        (GO_FIRST_START + "[weapons", "line 4"),
        (GO_FIRST_START + "physique = 2", "characters.Skye.physique: this is the same name"),
        (GO_FIRST_START + "Wits = -1", "characters.Skye.Wits: .* 0 to 100"),
        (GO_FIRST_START + "[wepons]", 'did you mean "weapons"'),
        (GO_FIRST_START + '[weapons]\nAxe = "Physique"', "weapons.Axe: write a weapon as"),
        (GO_FIRST_START + '[obstacles]\n"Big pit" = "Fysique (2)"', 'obstacles."Big pit": .*"Physique"'),
        (GO_FIRST_START + '[obstacles.Pit]\ncost = "falls"', "obstacles.Pit: add a line such as difficulty"),
        (GO_FIRST_START + "[creatures.Pit]\n[obstacles]\npit = 2", "also under creatures"),
        (DOUBLE_DIE_START + '[characters.Skye]\nBrawn = "d20"', "characters.Skye.Brawn: .*cannot be a d20"),
        (DOUBLE_DIE_START + '[characters.Skye]\nBrwn = "d6"', 'did you mean "Brawn"'),
        (DOUBLE_DIE_START + 'Mind = ["brawn"]', "stats.Mind: .*already"),
        (DOUBLE_DIE_START + '[obstacles]\nRock = "d6+d8"', "obstacles.Rock.difficulty: .*one size"),
        ('rules = "total"\n[characters.Skye]\nAxe = "d20+x"', "characters.Skye.Axe: .*character 5"),
        ('rules = "total"\n[targets]\nOgre = "tough"', "targets.Ogre: .*whole number"),
        ("a." * 20_000 + "a=1", "nested too deeply"),
        ('"a" . ' * 20_000 + "a=1", "nested too deeply"),
        ('x = """\\""" #"""\n[' + "a." * 20_000 + "a]", "nested too deeply"),
        ("x = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_file_names_the_file_and_the_line_or_key(text, words):
    with pytest.raises(DicecamError, match=f"^mine.toml.*{words}"):
        parse_game(text, "mine.toml")


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"#" * 1_000_001, "limit is 1 MB"), (b"PK\3\4\0\0\x81", "not a text file")],
    ids=["huge", "zip"],
)
def test_a_file_that_is_no_game_file_is_refused(tmp_path, content, words):
    (tmp_path / "game.toml").write_bytes(content)
    with pytest.raises(DicecamError, match=words):
        load_game(tmp_path / "game.toml")


@pytest.mark.parametrize(
    ("rules", "names", "pool"),
    [
        ("go-first", {"using": "Sword", "against": "Goblin"}, "3 black, 1 white, 2 red"),
        ("go-first", {"using": "Slam", "against": "Mill Troll"}, "3 black, 3 red, 1 blue"),
        ("go-first", {"against": "Rusted lock"}, "2 black, 3 red"),
        ("go-first", {"against": "Cliff"}, "3 black, 2 red"),
        ("double-die", {"against": "Rock"}, "d6 + d8 against 2d6"),
        ("double-die", {"using": "Stealth", "against": "Faded runes"}, "d8 + d4 against 2d10"),
        (
            "double-die",
            {"using": "Brawn", "against": "Fungal Guardian", "competence": "Entangle"},
            "d6 + d8 against d6 + d8",
        ),
    ],
)
def test_a_version_1_file_still_gives_its_pools(rules, names, pool):
    assert declare({"who": "Skye", **names}, load_game(VERSION_1 / f"{rules}.toml")).pool_words == pool
