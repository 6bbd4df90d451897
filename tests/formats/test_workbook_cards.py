"""In a workbook a card such as 6 is text, whichever column holds it."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

from cribstats.formats.workbook import workbook_in


def columns_in(name):
    header, *rows = load_workbook(name).active.values
    return dict(zip(header, zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("review plays.txt --plays", ["laid", "card", "best", "by_best"]),
        ("review three.txt --variant three-player", ["discard", "best", "by_best", "starter"]),
        ("peg 7 --hand 2-5-8-9 --dealer", ["card"]),
    ],
)
def test_cards_are_text(cli, command, names):
    Path("plays.txt").write_text("dealer kept 2-5-8-9 threw Q-K, cut 3: 7 2 ...\n")
    Path("three.txt").write_text("pone kept 4-5-6-9 threw 2, cut 3\n")
    cli(f"{command} -o out.xlsx")
    columns = columns_in("out.xlsx")
    assert all(isinstance(cell, str) for name in names for cell in columns[name])


def test_the_long_tables_have_cards_as_text_and_a_users_numbers_stay_numbers(tmp_path):
    names = ["pone_discard", "input_by_best", "name", "personal_best", "table"]
    with (tmp_path / "out.xlsx").open("wb") as stream, workbook_in(stream) as add:
        add({name: ["6"] for name in names})
    assert [cell for (cell,) in columns_in(tmp_path / "out.xlsx").values()] == ["6"] * 3 + [6] * 2
