import contextlib
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicecam.errors import DicecamError
from dicecam.fairness import RollList, faces_of, parse_roll_list, read_roll_list

D20 = faces_of("d20")


@pytest.mark.parametrize(
    "text",
    [
        "7\n5\n19\n2\n",
        "7, 5,19,2,",
        "7;5\n19;2",
        "7 5\t19  2",
        "7,5,19\n2",
        "[7, 5, 19, 2]",
        "black d20: 7, 5, 19, 2",
        "1. 7\n2. 5\n3) 19\nRoll 4: 2",
        "# thrown in 2024\n\n7 # off the table\n05\n\n19.0\n+2",
        "```\n7.0e+00\n5.0e+00\n1.9E+01\n2e0\n```",
        "n,roll\n#REF!,7\n2,5\n3,19\n4,2",
        "7,0\n5,0\n19,0\n2,0",
        "My d20, bought in 2024\n\nRoll\n----\n7\n5\n19\n2\nAverage,8.25",
        "Test,\nYear,2024\nn,Black\n1,7\n2,5\n3,19\n4,2",
        'sep=;\n"Date";"Result";"Tries"\n2024-01-02;"7,00";1\n2024-01-02;5;1\n2024-01-03;19;1\n;2;1\n;;',
        ",roll,note\n0,7,\n1,5,hit the lamp\n,roll,note\n2,19,\n3,2,",
        "#\td20\n1\t7\n2\t5\n3\t19\n4\t2",
        "n roll\n1 7\n2 5\n3 19\n4 2",
        "Mon,7\nMon,5\nTue,19\nTue,2",
        "| n | roll |\n|---|---|\n| 1 | 7 |\n| 2 | 5 |\n| 3 | 19 |\n| 4 | 2 |",
        "\uff17\u3001\uff15\u3001\uff11\uff19\u3001\uff12",
    ],
)
def test_lists_as_people_keep_them(text):
    assert parse_roll_list(text, D20) == RollList((7, 5, 19, 2))


def test_unread_rolls_are_counted():
    assert parse_roll_list("?\n7\n-\n#N/A\ncocked\n5", D20) == RollList((7, 5), unread=4)


def test_printed_zeros():
    assert parse_roll_list("0,10,3", faces_of("d10")).values == (10, 10, 3)
    assert parse_roll_list("00,90", faces_of("d100")).values == (0, 90)
    assert parse_roll_list("00,37", faces_of("d%")).values == (100, 37)


@pytest.mark.parametrize(("column", "values"), [("BLUE", (5, 2)), ("1", (7, 19)), ("all", (7, 5, 19, 2))])
def test_choosing_a_column(column, values):
    assert parse_roll_list("Black,Blue\n7,5\n19,2", D20, column).values == values


def test_a_long_list_is_read_to_its_end_without_holding_its_rows():
    text = "n,roll\n" + "".join(f"{n + 1},{n % 20 + 1}\n" for n in range(40_000))
    tracemalloc.start()
    values = parse_roll_list(text, D20).values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert values == D20 * 2000
    assert peak < 10_000_000
    with pytest.raises(DicecamError, match="line 6002: 21 is not a face"):
        parse_roll_list(text.replace("\n6001,1\n", "\n6001,21\n"), D20)


def test_rolls_beyond_the_surveyed_rows_and_columns_count():
    assert len(parse_roll_list("7\n" * 6000 + "5 19", D20).values) == 6002
    assert len(parse_roll_list("\n".join(["7," * 1500] * 2), D20).values) == 3000


def test_a_first_roll_that_is_taken_for_a_heading_is_pointed_out():
    assert "line 1" in parse_roll_list("1O\n7\n5", D20).warnings[0]
    assert "line 2" in parse_roll_list("roll\nabout 5\n7", D20).warnings[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rolls"),
        ("Rolls\n", "no rolls"),
        ("7\n21\n", "line 2: 21 is not a face"),
        ("7\n\n1O\n5", 'line 3: "1O" is not a roll'),
        ("7\n7.5\n", "line 2"),
        ("7,5,19\n2,4,6,oops", "line 2"),
        ("n,roll\n1,7\n2,five\n3,9", "line 3"),
        ("Black,Blue\n7,5\n19,2", '--column "Black", "Blue" or all'),
        ("Face,Count\n1,7\n2,5", "count for each face"),
        ("\n".join(f"{face},5" for face in D20), "count for each face"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, words):
    with pytest.raises(DicecamError, match=words):
        parse_roll_list(text, D20)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"7\n5\n19\n2\n\0", "not a text file"),
        (b"7\n5\n\x0019\n2\n", "not a text file"),
        (b"7\n5\n\x009\n2\n", "not a text file"),
        ("7\n1\n21\n".encode("utf-16-le"), "line 3: 21 is not a face"),
        ("名字\n".encode("utf-16"), "no rolls"),
    ],
)
def test_a_nul_byte_is_not_taken_for_an_empty_list(tmp_path, data, words):
    (tmp_path / "rolls.txt").write_bytes(data)
    with pytest.raises(DicecamError, match=words):
        read_roll_list(tmp_path / "rolls.txt", D20)


@given(st.text() | st.text('0123,;\t\n "#x?.:roll'), st.sampled_from([None, "2", "roll"]))
def test_any_text_gives_rolls_or_our_own_error(text, column):
    with contextlib.suppress(DicecamError):
        assert set(parse_roll_list(text, D20, column).values) <= set(D20)
