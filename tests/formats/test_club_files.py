"""Spreadsheets as clubs keep them. Each is read rightly or refused, and never misread."""

import io
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.formats.reading.hand_file import HandFile, Listener
from cribstats.notation import card_name
from cribstats.rules import STANDARD

A, B = "3C 4H 4S 8D TC KD", "AH 2D 6S 7S JC QH"
FIRST, SECOND = f"{A} dealer TC KD", f"{B} pone AH QH"


def read(data, role=None, choices=True):
    """Each row as text, the bad rows, and all else that was said."""
    faults, said = [], []
    listener = Listener(faults.append, said.append, said.append)
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    hands = HandFile(stream, STANDARD, role, choices, listener)
    rows = [
        [
            str(e.hand),
            e.role,
            e.throw and e.hand.text(e.throw),
            e.position and e.position.text(e.role),
            e.starter and card_name(e.starter),
        ]
        for e in hands.good_entries()
    ]
    return [" ".join(filter(None, row)) for row in rows], list(map(str, faults)), " ".join(said)


def workbook(*sheets, merge=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Page {number}") if number else book.active
        for row in rows:
            sheet.append(row)
    for cells in merge:
        book.active.merge_cells(cells)
    book.save(stream)
    return stream.getvalue()


def with_part_changed(data, part, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(stream, "w") as after:
        for name in before.namelist():
            text = before.read(name)
            after.writestr(name, text.replace(old, new) if part in name else text)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("header", "cells", "score"),
    [
        ("Score,Me,Opp", "70-101*,9,4", "70-101*"),
        ("Score,Me,Opp", "9,70,101", "70-101*"),
        ("Score,my score,their score", "70-101,70,101", "70-101*"),
        ("Score (dealer-pone)", "101-70", "70-101*"),
        ("Score [pone/dealer]", "70-101*", "70-101*"),
        ("Score (them-us)", "101*-70", "70-101*"),
        ("Score (opp first)", "101-70", "70-101*"),
        ("Score (opp),Score (me)", "101,70", "70-101*"),
        ("OppScore,MyScore", "101.0,70.00", "70-101*"),
        ("dealer's score,pone's score", '"101,0","70,0"', "70-101*"),
        ("My score", "70-101", "70-101*"),
        ("Score (after),Score (before)", "80-110,70-101", "70-101*"),
        ("Score (e.g. 96-104)", "70.0-101.0", "70-101*"),
        ("Score (non-dealer first)", "70-101", "70-101*"),
        ("Score (Ann-me)", "101-70", None),
        ("Score (mine second)", "101-70", None),
        ("Score (to go)", "51-20", None),
        ("Score (games)", "2-1", None),
        ("Score", "9", None),
        ("My score", "9", None),
        ("Score", "121-98", None),
        ("Score (final)", "100-98", None),
        ("Score (home-away)", "100-98", None),
        ("Standing", "70-101*", None),
    ],
)
def test_which_columns_are_the_score(header, cells, score):
    rows, faults, said = read(f"Cards,Role,Discard,{header}\n{B},pone,AH QH,{cells}\n")
    assert rows == [f"{SECOND} {score}" if score else SECOND] and not faults
    assert all(repr(name) in said for name in header.split(","))
    assert ("not read" in said) == (score is None)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("D/P", "D", "P"),
        ("Pone or dealer?", "Dealer", "Pone"),
        ("Dealer", "D", "P"),
        ("Dealer (1=me)", "1.0", "0.0"),
        ("Opp crib", "no", "yes"),
        ("Crib (opp)", "no", "yes"),
        ("Role (opponent)", "pone", "dealer"),
        ("Dealer (me/opp)", "me", "opp"),
        ("Role,Dealer", "dealer,Ann", "pone,me"),
        ("Role,My crib", "dealer,8", "pone,0"),
        ("", "dealer", "pone"),
    ],
)
def test_which_columns_are_the_role(header, first, second):
    data = f"Cards,{header},Discard\n{A},{first},TC KD\n{B},{second},AH QH\n"
    assert read(data, "dealer")[:2] == ([FIRST, SECOND], [])


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Winner", "pone"),
        ("Dealer (0=me, 1=opp)", "1"),
        ("Dealt by", "Ann"),
        ("Dealer (not me)", "y"),
        ("Role (next hand)", "pone"),
    ],
)
def test_what_may_be_a_role_is_mentioned(header, cell):
    rows, _, said = read(f'Cards,Discard,"{header}"\n{A},TC KD,{cell}\n', "dealer")
    assert rows == [FIRST] and f"{header!r} is passed through, not read" in said


@pytest.mark.parametrize(
    ("header", "cells", "named"),
    [
        ("Role,My crib,Discard", "dealer,no,TC KD", "'Role' says 'dealer', but 'My crib'"),
        ("Seat,Dealer,Discard", "dealer,opp,TC KD", "'Seat' says 'dealer', but 'Dealer'"),
        ("Score,My score,Opp score,Throw", "9*-4,9,5,TC KD", "but 'My score' with 'Opp score'"),
        ("Score (dealer-pone),Throw", "9-4*,TC KD", "star"),
        ("Role,Discard,Thrown", "d,TC KD,3C KD", "'Discard' says 'TC KD', but 'Thrown'"),
        ("Role,Discard,Kept", "d,TC KD,4H 4S 8D TC", "'Discard' says 'TC KD', but 'Kept'"),
        ("Role,Discard,Dealt cards", f"d,TC KD,{B}", "but 'Dealt cards'"),
        ("Role,Discard,Starter,Upcard", "d,TC KD,5H,5S", "about the starter"),
    ],
)
def test_two_sources_must_agree(header, cells, named):
    with pytest.raises(cribstats.InputError, match=named):
        read(f"Cards,{header}\n{A},{cells}\n")


@pytest.mark.parametrize(
    "data",
    [
        "Cards,Role,Discard\n3C 4H 4S 8D (TC KD),dealer,3C KD\n",
        "9*-4 3C 4H 4S 8D (TC KD) dealer 9-5\n",
    ],
)
def test_two_sources_in_one_line_must_agree(data):
    with pytest.raises(cribstats.InputError, match="disagree"):
        read(data)


H = "Cards,Role,Discard"
ONE, TWO = f"{A},dealer,TC KD", f"{B},pone,AH QH"
TABLE = [["Cards", "Role", "Discard"], [A, "dealer", "TC KD"], [B, "pone", "AH QH"]]
CLUTTERED = {
    "their cards first": f"Their hand,Cards (opp),Hand,Role,Discard\n{B},{B},{ONE}\n{A},{A},{TWO}",
    "the best throw": f"Cards,Role,Discard,Discard (best)\n{ONE},3C 8D\n{TWO},6S 7S",
    "kept and thrown": "Cards (kept),Cards (thrown),Role\n3C 4H 4S 8D,TC KD,d\n2D 6S 7S JC,AH QH,p",
    "a new order": f"{H}\n{ONE}\n\nDiscard,Note,Seat,Hand\nAH QH,late,pone,{B}",
    "a sorted header": f"{ONE}\n{H}\n{TWO}",
    "a header sorted last": f"{A},pone,TC KD\n{B},dealer,AH QH\nHand,Opp role,Crib",
    "a label below": f"{ONE}\n{TWO}\nHands,Total",
    "a title and no header": f"Hands\n{ONE.replace(' ', ',')}\n{TWO.replace(' ', ',')}",
    "numbers above": f"Final score,121-98\nMember,234567\nBest,5H 5S 5C JD 5D\n{H}\n{ONE}\n{TWO}",
    "titles like names": f"Hands\nDeal,1\n{H}\nHands\n{ONE}\nDeal,2\n{TWO}",
    "totals": f"{H},Points\n{ONE},6\nsubtotal,1,,6\n{TWO},4\n2,,,10\nAverage,,,5.0\n,,,10",
    "headings": f"{H}\nTable 4 round 2\n{ONE}\ngame 2 at home\n12/03/2026,,\n{TWO}\nWon 121-98",
    "a plain list": "Club night 2026\n3C 4H 4S 8D (TC KD) dealer\nGame 2\n2D 6S 7S JC (AH QH) pone",
    "dittos": f'{H},Opp,Club\n{ONE},North,Oak\n{TWO},","',
    "an open title": f'"Club night\n{H},Opp\n{ONE},North\n{TWO},"',
    "a hand in a remark": f'{H},Note\n{ONE},"as with\n{B}"\n{TWO},',
    "words": f"{H}\n"
    '"Three of clubs, 4 of Hearts, four spades, 8 of ♦, ten of clubs and King of diamonds",'
    f"dealer,ten and king\n{TWO}",
    "no header": f"Week 3\n1,{ONE},won\n2,{TWO},lost",
    "no header, keeps": f"dealer;3C 4H 4S 8D;{A}\npone;2D 6S 7S JC;{B}",
    "no header, singly": "1,3C,4H,4S,8D,TC,KD,d,TC,KD\n2,AH,2D,6S,7S,JC,QH,p,AH,QH",
    "headed by role": "Dealer hands\n3C 4H 4S 8D (TC KD)\nTheir crib:\n2D 6S 7S JC (AH QH)",
    "numbered": "Hand 1: 3C 4H 4S 8D (TC KD) my crib\n#2 2D 6S 7S JC (AH QH) pone\n#5 5 6 7 8 9",
    "a heading over names": f",,,Final score,,Opp\n{H},Me,Opp,Throw\n{ONE},98,120,AC AD\n{TWO}",
    "other sheets": workbook([["Name", "Phone"], ["Captain", 234567]], [[2, 3, 4, 5, 6, 7]], TABLE),
    "a sheet of records": workbook([["Best hand", "5H 5S 5C JD 5D"]], TABLE),
    "two rows of header": workbook([["Cards", "Me", None], [None, "Role", "Discard"], *TABLE[1:]],
                                   merge=["A1:A2", "B1:C1"]),
}  # fmt: skip


@pytest.mark.parametrize("kind", CLUTTERED)
def test_clutter_changes_nothing(kind):
    assert read(CLUTTERED[kind])[:2] == ([FIRST, SECOND], [])


@pytest.mark.parametrize(
    "row",
    [
        "3C 4H 4S 8D TC,,",
        "3C 4X 4S 8Z TC KD,,",
        "3-4-4-8-T,,",
        "3448TX,,",
        "lost the sheet,dealer,",
        ",,TC KD",
        "misdealt",
        f",{ONE}",
        f"Total {A},,",
        f'{ONE},"a stray quote',
    ],
)
def test_a_mistyped_hand_is_reported(row):
    rows, faults, _ = read(f'{H},Note\n{ONE},\n{row}\n{TWO},another"\n')
    assert rows == [FIRST, SECOND] and [fault[:7] for fault in faults] == ["Line 3:"]


def test_a_ditto_mark_repeats_the_cell_above():
    rows, faults, _ = read(f'{H}\n{ONE}\n{B},",AH QH\n",pone,″\n{A},ditto,TC KD')
    assert rows == [FIRST, f"{B} dealer AH QH", SECOND, f"{A} pone TC KD"] and not faults


def test_a_ditto_mark_never_reaches_past_a_bad_row():
    rows, faults, _ = read(f'{H}\n{ONE}\n{TWO},more\n{B},",AH QH')
    assert rows == [FIRST] and "ditto mark has nothing above" in faults[1]


def test_columns_are_read_however_late_they_begin():
    data = f"{H},me,opp,cut\n" + f"{ONE},,,\n" * 400 + f"{TWO},70,101,5C\n"
    assert read(data)[0][-1] == f"{SECOND} 70-101* 5C"
    plain = f"{A}\n" * 400 + f"{B} 70-101*\n"
    assert read(plain, "pone", choices=False)[0][-1] == f"{B} pone 70-101*"


def test_above_the_header_a_mistyped_hand_is_bad_and_a_ditto_mark_is_read():
    data = f"Club night,\n5H 5S JD 6C 7C 9Z,pone\n{A},pone\nditto,dealer\ncards,role\n{B},pone"
    rows, faults, _ = read(data, choices=False)
    assert rows == [f"{A} pone", f"{A} dealer", f"{B} pone"] and len(faults) == 1


def test_with_no_header_a_score_is_not_taken_for_the_deal():
    assert read("9,6,K,2,A,A,112-114", choices=False)[:2] == (["A A 2 6 9 K"], [])


def test_hand_points_are_not_taken_for_scores():
    data = f"{H},Me,Opp\n" + "".join(f"{ONE},{n},{12 - n}\n" for n in range(8))
    rows, _, said = read(data)
    assert rows == [FIRST] * 8 and "'Me' is passed through, not read" in said


def test_a_second_header_brings_its_own_columns():
    data = f"{H},me,opp,Club\n{ONE},1,2,Oak\nopp,me,Table,{H},club\n1,2,7,{TWO},Elm\n"
    frame = cribstats.review(io.BytesIO(data.encode()))
    assert frame[["score", "Club", "Table"]].to_numpy().tolist() == [
        ["1*-2", "Oak", ""],
        ["2-1*", "Elm", "7"],
    ]
    assert "by the header on line 3" in frame.attrs["read"][1]
    rows, faults, _ = read(f"{H},me,opp\n{ONE},1,2\nMine,Role,Discard,opp,me\n{TWO},1,2")
    assert len(rows) == 1 and "header on line 3 has no column of cards" in faults[0]


def test_merged_cells_fill_down():
    data = workbook([TABLE[0], TABLE[1], [B, None, "AH QH"], TABLE[2]], merge=["B2:B3"])
    assert read(data, "pone")[0] == [FIRST, f"{B} dealer AH QH", SECOND]


@pytest.mark.parametrize("name", ["score", "board"])
@pytest.mark.parametrize("stored", [b"<v />", b"<v>0</v>"])
def test_a_formula_with_no_stored_value_is_reported(name, stored):
    data = workbook([[*TABLE[0], name], [*TABLE[1], "=F1"], TABLE[2]])
    data = with_part_changed(data, "sheet1", b"<v></v>", b"<v />")
    rows, faults, _ = read(with_part_changed(data, "sheet1", b"<v />", stored))
    assert rows == [SECOND] and "'=F1' has no stored value" in faults[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Notes\n" * 300 + f"{H}\n{ONE}", "line 301, and must be within the first 300 lines"),
        (workbook([["Notes"]] * 300 + TABLE), "within the first 300 lines"),
        (f'{H},Note\n{ONE},"' + "so\n" * 51 + '"', "limit of 50 line breaks"),
        (f"Cards (opp),Role\n{A},pone", "no column of cards"),
        (
            with_part_changed(
                workbook(TABLE), "xl/", b"schemas.openxmlformats.org", b"purl.oclc.org/ooxml"
            ),
            "Strict Open XML",
        ),
    ],
    ids=["late header", "late header in a sheet", "long cell", "their cards", "strict"],
)
def test_messages_name_the_true_cause(data, cause):
    with pytest.raises(cribstats.InputError, match=cause):
        read(data)


def test_no_library_warning_reaches_the_user():
    extension = b'<extLst><ext uri="{78C0D931-6437-407d-A8EE-F0AAD7539E65}"/></extLst></worksheet>'
    with warnings.catch_warnings(action="error"):
        data = with_part_changed(workbook(TABLE), "sheet1", b"</worksheet>", extension)
        assert read(data)[0] == [FIRST, SECOND]


def test_one_line_says_what_was_inferred(cli):
    Path("plain.csv").write_text(f"{H}\n{ONE}\n")
    Path("own.csv").write_text(f"Hand,D/P,Threw,Board,Club\n{A},D,TC KD,9-4,Oak\n")
    assert not cli("review plain.csv").stderr
    assert cli("review own.csv").stderr == (
        "Read: cards from 'Hand', role from 'D/P', throw from 'Threw', score from 'Board'. "
        "Passed through: 'Club'.\n"
    )


# A known log, and the ways to lay out each of its facts: a header, and what makes its cells.
LOG = [
    (A, "dealer", "TC KD", 70, 64),
    (B, "pone", "AH QH", 88, 71),
    ("2C 3D 5H 5S 9C 9D", "dealer", "2C 3D", 97, 95),
    ("4C 5D 6H JS QD KH", "pone", "QD KH", 115, 104),
]


def yes(answer):
    return "yes" if answer else "no"


def kept(cards, throw):
    return " ".join(card for card in cards.split() if card not in throw)


WAYS = [
    [
        {"Cards": lambda c, *_: c},
        {"my hand": lambda c, *_: c.replace(" ", ", ")},
        {"Cards (opp)": lambda *_: "AC AD AS 7C 7D 7H", "Dealt": lambda c, *_: c.lower()},
        {f"Card {n + 1}": lambda c, *_, n=n: c.split()[n] for n in range(6)},
    ],
    [
        {"Role": lambda c, r, *_: r},
        {"D/P": lambda c, r, *_: r[0].upper()},
        {"Their crib?": lambda c, r, *_: yes(r == "pone")},
        {"Seat": lambda c, r, *_: r, "My crib": lambda c, r, *_: yes(r == "dealer")},
    ],
    [
        {"Discard": lambda c, r, t, *_: t},
        {"Kept": lambda c, r, t, *_: kept(c, t)},
        {"Crib": lambda c, r, t, *_: t, "Discard (opp)": lambda *_: "AC AD"},
    ],
    [
        {"Score": lambda *d: f"{d[3]}-{d[4]}", "Me": lambda *_: 6, "Opp": lambda *_: 8},
        {"Score (opp-me)": lambda *d: f"{d[4]}-{d[3]}"},
        {
            "Score (dealer-pone)": lambda *d: "{}-{}".format(
                *d[3:][:: 1 if d[1] == "dealer" else -1]
            )
        },
        {"Us": lambda *d: f"{d[3]}.0", "Them": lambda *d: f"{d[4]}.0"},
        {"Opp score": lambda *d: d[4], "My score": lambda *d: d[3], "Score": lambda *_: 12},
    ],
    [
        {},
        {"Points": lambda *_: 12},
        {"Note": lambda *_: '"'},
        {"Note": lambda *_: 'a "5", or\nnot'},
    ],
]
CLUTTER = [[], ["Game 2 at home"], ["Final score", "121-98"], ["Total", "", 18], ["# 5H 5S again"]]


@st.composite
def laid_out(draw):
    rows, columns = [], {}
    for deal in LOG:
        rows += draw(st.lists(st.sampled_from(CLUTTER), max_size=2))
        if not columns or draw(st.booleans()):
            ways = draw(st.permutations([draw(st.sampled_from(each)) for each in WAYS]))
            columns = {name: cell for way in ways for name, cell in way.items()}
            rows.append(list(columns))
        rows.append([cell(*deal) for cell in columns.values()])
    if (delimiter := draw(st.sampled_from([",", ";", "\t", None]))) is None:
        return workbook([["Members"], ["Captain", 345678]], rows)

    def cell(text):
        needs_quotes = len(text) > 1 and any(mark in text for mark in (delimiter, '"', "\n"))
        return '"' + text.replace('"', '""') + '"' if needs_quotes else text

    return "\n".join(delimiter.join(cell(str(text)) for text in row) for row in rows)


@settings(max_examples=300)
@given(laid_out())
@pytest.mark.slow
def test_a_log_reads_the_same_in_every_layout(data):
    expected = [
        f"{cards} {role} {throw} "
        + (f"{own}*-{theirs}" if role == "dealer" else f"{own}-{theirs}*")
        for cards, role, throw, own, theirs in LOG
    ]
    assert read(data)[:2] == (expected, [])
