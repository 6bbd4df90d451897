import csv
import datetime
import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import cribstats
from cribstats.formats.reading import cells as sources
from cribstats.formats.reading import workbooks

ROWS = [
    ["cards", "role", "discard", "who"],
    ["5H 5S JD 6C 7C 9D", "dealer", "9D JD", "Zoë"],
    ["A-2-7-9-J-Q", "pone", "A-2", "club, night"],
    ["2C 3C 4D 8H KS KD", "pone", "KS KD", "two\nlines"],
]


def text(rows=ROWS, delimiter=",", end="\n", **more):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, **more).writerows(rows)
    return stream.getvalue().replace("\r\n", "\n").replace("\n", end)


def workbook(rows, cover=False):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    sheet = book.create_sheet() if cover else book.active
    for row in rows:
        sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def spread(header):
    rows = [[*row[0].replace("-", " ").split(), *row[1:]] for row in ROWS[1:]]
    return text([[*header, *ROWS[0][1:]], *rows]).encode()


SAVINGS = {
    "semicolons": text(delimiter=";").encode(),
    "tabs": text(delimiter="\t").encode(),
    "all quoted": text(quoting=csv.QUOTE_ALL).encode(),
    "BOM": text(end="\r\n").encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t", end="\r\n").encode("utf-16"),
    "UTF-16 with no mark": text().encode("utf-16-be"),
    "Windows-1252": text().encode("cp1252"),
    "old Mac line ends": text(end="\r").encode(),
    "trailing separators": text([[*row, ""] for row in ROWS]).encode(),
    "stray NUL": text().replace("Zoë", "Zoë\0").encode(),
    "no last line end": text().rstrip().encode(),
    "title": ("Hands\nClub night, 5/6/2026,,\n,,,\n" + text()).encode(),
    "separator hint": ("sep=;\n" + text(delimiter=";")).encode(),
    "comments": (
        '# cards, "as dealt\n' + text(ROWS[:2]) + "\n# 5H 5S, again\n,,,\n" + text(ROWS[2:])
    ).encode(),
    "joined files": (text(ROWS[:2]) + "\ufeff" + text([ROWS[0], *ROWS[2:]])).encode(),
    "synonyms": text([[" HAND ", "Seat", "Thrown", "who"], *ROWS[1:]]).encode(),
    "spaces": text().replace(",dealer,", " , Dealer , ").encode(),
    "yes and no": text()
    .replace("role", "Dealer?")
    .replace(",dealer", ",yes")
    .replace(",pone", ",no")
    .encode(),
    "a card a column": spread([f"Card {n}" for n in range(1, 7)]),
    "short card headers": spread([f"C{n}" for n in range(1, 7)]),
    "merged heading": spread(["Cards", *[""] * 5]),
    "xlsx": workbook([["Club night"], [], *ROWS]),
    "xlsx with a cover": workbook(ROWS, cover=True),
}


@pytest.mark.parametrize("read", [cribstats.batch, cribstats.review])
@pytest.mark.parametrize("saving", SAVINGS)
def test_every_way_of_saving_reads_alike(read, saving):
    clean, other = (read(io.BytesIO(data)) for data in (text().encode(), SAVINGS[saving]))
    assert clean["who"].tolist() == [row[3] for row in ROWS[1:]]
    # In a batch the throw only passes through, under the name that the file gave it.
    clean, other = (
        f.drop(columns=["line", "input_discard", "Thrown"], errors="ignore") for f in (clean, other)
    )
    pd.testing.assert_frame_equal(other, clean)


def test_a_plain_list_on_standard_input(cli):
    lines = "5H,5S,JD,6C,7C,9D\n\n# a remark\nA-2-7-9-J-Q pone\n5♥ 5♠ J♦ 6♣ 7♣ 9♦;;\n"
    frame = pd.read_csv(io.StringIO(cli("batch - --format csv", stdin=lines).stdout))
    assert list(zip(frame["line"], frame["role"], strict=True)) == [
        (1, "dealer"), (1, "pone"), (4, "pone"), (5, "dealer"), (5, "pone"),
    ]  # fmt: skip
    assert ",".join(frame) == "line,cards,role,rank,discard,keep,hand,crib,net,pegging,total,loss"
    assert len(json.loads(cli("batch - --all --dealer --format json", stdin=lines).stdout)) == 45


def test_many_rows_keep_their_order(cli):
    hands = ["A 2 7 9 J", "5H 5S JD 6C 7C", "K K K K 2"] * 1500
    result = cli(
        "batch - --variant five-card --opponent random --format csv", stdin="\n".join(hands)
    )
    frame = pd.read_csv(io.StringIO(result.stdout))
    expected = cribstats.analyse_many(hands, variant="five-card", opponent="random")
    pd.testing.assert_frame_equal(frame, expected, atol=1e-7)


def test_a_row_that_starts_with_a_hash_is_not_always_a_comment():
    rows = ["game,cards", "#1,555J79", "#N/A,555J79", "# 3,555J79", "#remark", "#cup,555J79"]
    frame = cribstats.batch(io.BytesIO("\n".join(rows).encode()), "pone")
    assert frame["game"].tolist() == ["#1", "#N/A", "#cup"]


@pytest.mark.parametrize(
    "written",
    [
        "cards,role,dealer_score,pone_score\n555J79,pone,110,100",
        "Hand,My crib,Me,Opp\n555J79,no,100,110",
        "cards,role,score,opponent score\n555J79,pone,100,110",
        "555J79 pone 100-110",
        "100-110* 5-5-5-J-7-9",
    ],
)
def test_the_ways_to_write_a_score(written):
    assert cribstats.batch(io.BytesIO(written.encode()))["score"].tolist() == ["100-110*"]


def test_a_column_about_the_role_is_never_dropped_in_silence(cli):
    named = "cards,Dealer\n555J79,me\n555J79,Bob\n555J79,Ann\n"
    result = cli("batch - --pone --format csv", stdin=named, status=2)
    assert (
        ",dealer," in result.stdout and "Line 3: Cannot tell who dealt from 'Bob'" in result.stderr
    )
    assert "'Dealer' is passed through" in cli("batch -", stdin=named.replace("me", "Sue")).stderr


def test_scores_are_read():
    data = b"cards,my score,their score,role\n2-5-6-8-9-Q,119,113,dealer\n2-5-6-8-9-Q,,,dealer\n"
    frame = cribstats.batch(io.BytesIO(data))
    assert frame["discard"].tolist() == ["6 Q", "6 9"]
    assert frame["win"].isna().tolist() == [False, True]
    assert frame["score"][0] == "119*-113"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("5H 5H JD 6C 7C 9D,dealer,", "5H is given twice"),
        ("A-2-7-9-J-Q,north,", "Unknown role 'north'"),
        (",dealer,", "no cards"),
        ("#REF!,dealer,", "Unknown card"),
        ("5/6/2026,dealer,", "is a date"),
        ("A-2-7-9-J-Q,dealer,Oct-96", "is a date"),
        ("A-2-7-9-J-Q,pone,96*-100", "makes you dealer"),
        ("5H,5S,JD,6C,7C,9D,dealer,", "8 cells"),
        ('"A-2-7-9-J-Q,dealer,', "never closed"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_written(cli, row, cause):
    good = '"A-2-7-9-J-Q",pone,\n'
    Path("in.csv").write_text(f"cards,role,score\n{good}{row}\n{good}")
    error = cli("batch in.csv -o out.csv", status=2).stderr
    assert error.startswith("Line 3: ") and cause in error
    assert pd.read_csv("out.csv")["line"].tolist() == [2, 4]
    with pytest.warns(UserWarning, match="Line 3"):
        assert cribstats.batch("in.csv").attrs["faults"][0][0] == 3


def test_a_date_in_a_workbook_is_called_a_date(cli):
    Path("in.xlsx").write_bytes(workbook([*ROWS[:2], [245679, "pone", datetime.date(2026, 5, 6)]]))
    assert "Line 3: '2026-05-06' is a date" in cli("review in.xlsx", status=2).stderr


def test_passed_through_text_never_becomes_a_formula(cli):
    notes = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " \t=cmd|x", "x;=1+1", "-3.5", "fine"]
    Path("in.csv").write_text(
        text([["cards", "=HYPERLINK()", "total"], *[["555J79", n, "9"] for n in notes]])
    )
    written = cli("batch in.csv --dealer --format csv").stdout
    header, *rows = csv.reader(written.splitlines())
    assert header[-2:] == ["'=HYPERLINK()", "input_total"]
    assert [row[-2] for row in rows] == [
        "'=1+1",
        "'+A1",
        "'-2+3",
        "'@SUM(A1)",
        "'=cmd|x",
        *notes[5:],
    ]
    assert '"x;=1+1"' in written


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no hands"),
        (b"cards\n", "no hands"),
        (b"cards\n555\n", "No row can be used. Line 2"),
        (b"5" * 200_000, "longer than the limit"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"x" * 99, "not a plain text file"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
        (b"id,mystery\n1,5 6 7 8 9\n", "no column of cards"),
        (b"cards,cards\n555J79,555J78\n", "Two columns"),
    ],
)
def test_a_bad_file_is_refused_and_spoils_nothing(cli, data, message):
    Path("in.csv").write_bytes(data)
    Path("out.csv").write_text("precious")
    assert message in cli("batch in.csv -o out.csv", status=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]
    assert Path("out.csv").read_text() == "precious"


def test_limits_on_size(cli, monkeypatch):
    monkeypatch.setattr(workbooks, "LARGEST_WORKBOOK", 8000)
    assert "unpacks to more" in cli("batch -", stdin=workbook(ROWS), status=2).stderr
    monkeypatch.setattr(sources, "LARGEST_FILE", 100)
    Path("in.csv").write_text("555J79\n" * 20)
    assert "larger than the limit" in cli("batch in.csv", status=2).stderr
    assert "larger than the limit" in cli("batch -", stdin="555J79\n" * 20, status=2).stderr


def test_the_input_is_never_overwritten(cli):
    Path("in.csv").write_text("555J79\n")
    assert "overwritten" in cli("batch in.csv -o ./in.csv", status=2).stderr
    assert "Cannot read nowhere.csv" in cli("batch nowhere.csv", status=2).stderr
