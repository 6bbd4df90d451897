"""Files as programs save them and as people type them, and files that cannot be written."""

import gzip
import io
import re
import zipfile
from pathlib import Path
from random import Random

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.formats import workbook

ONE, OTHER = "4C 5D 6H TS JC KD", "2C 3C 8H 8S QD KH"
CLEAN = f"cards,role,discard\n{ONE},dealer,TS KD\n{OTHER},pone,QD KH\n"
READ = ["cards", "role", "discard"]


def reviewed(data, **settings):
    return cribstats.review(
        io.BytesIO(data.encode() if isinstance(data, str) else data), **settings
    )


@pytest.mark.parametrize(
    ("note", "encoding"),
    [
        *((note, "cp1252") for note in ("René’s house", "Zoë", "£5 – “won”")),
        *(
            (note, e)
            for note in ("Zoë", "5♥5♠ → Иван")
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
        ),
        ("Zoë", "utf-16-le"),
        ("✓", "utf-8"),
    ],
)
def test_a_note_comes_back_as_it_was_typed(note, encoding):
    data = f"cards,role,discard,note\r\n{ONE},dealer,TS KD,{note}\r\n".encode(encoding)
    assert reviewed(data)[["line", "note"]].to_numpy().tolist() == [[2, note]]


@settings(max_examples=150, derandomize=True)
@given(
    st.lists(
        st.text("abZ éÉëñßøíÀłŽ’–£€½°✓★→♥♠Як한中👍🂡", min_size=1, max_size=6),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([("", "utf-8"), *(("\ufeff", e) for e in ("utf-8", "utf-16-le", "utf-16-be"))]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_every_note_in_a_small_unicode_file_comes_back_whole(notes, saving, gap, end):
    mark, encoding = saving
    lines = [f"cards{gap}note", *(f"{ONE}{gap}{note}" for note in notes)]
    data = (mark + end.join(lines)).encode(encoding)
    found = cribstats.batch(io.BytesIO(data), "pone", opponent="random")
    assert found["note"].tolist() == [note.strip() for note in notes]


@pytest.mark.parametrize(("encoding", "end"), [("cp1252", "\r\n"), ("mac-roman", "\r")])
def test_a_file_that_is_mostly_dashes_is_text(encoding, end):
    data = f"2–3–4–8–Q–K{end}A–A–6–7–8–9{end}".encode(encoding)
    found = cribstats.batch(io.BytesIO(data), "pone")
    assert found["cards"].tolist() == ["2 3 4 8 Q K", "A A 6 7 8 9"]


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(CLEAN.encode(), mtime=0),
        Random(1).randbytes(500),
        b"%PDF-1.7\n" + CLEAN.encode(),
        CLEAN.encode("utf-16")[:-1],
        (CLEAN + "# ♥\n").encode("utf-16-le"),
    ],
    ids=["gzip", "noise", "pdf", "UTF-16 cut short", "symbols in UTF-16 with no mark"],
)
def test_what_cannot_be_read_as_text_is_refused(data):
    with pytest.raises(cribstats.InputError, match="not a plain text file"):
        reviewed(data)


def test_an_accent_is_read_however_late_it_comes():
    data = ("cards,note\n" + f"{ONE},\n" * 3000 + f"{ONE},Zoë\n").encode("cp1252")
    assert cribstats.batch(io.BytesIO(data), "pone")["note"].iloc[-1] == "Zoë"


@pytest.mark.parametrize(
    "typed",
    [
        f"1 {ONE} (TS KD) dealer\n2 {OTHER} (QD KH) pone\n",
        "11 4C 5D 6H JC (TS KD) dealer\n012  2C 3C 8H 8S (QD KH) pone\n",
        f"1: {ONE} (TS KD) dealer\n2: {OTHER} (QD KH) pone\n",
        f"Hand                Role    Throw\n{ONE}   dealer  TS KD\n{OTHER}   pone    QD KH\n",
        f"{ONE}   dealer  TS KD\n{OTHER}   pone    QD KH\n",
        f"Cut  Hand                Role    Throw\n     {ONE}   dealer  TS KD\n"
        f"AS   {OTHER}   pone    QD KH\n",
        f"Cards,Box,Thrown\n{ONE},mine,TS KD\n{OTHER},hers,QD KH\n",
        f"Cards,Whose crib,Thrown\n{ONE},My crib,TS KD\n{OTHER},His,QD KH\n",
        f"Opponent,Dealer,Hand,Throw\nPlayer B,me,{ONE},TS KD\nPlayer B,player b,{OTHER},QD KH\n",
        f"Player,Vs,Dealer,Hand,Throw\nA1,B1,A1,{ONE},TS KD\nA1,B1,B1,{OTHER},QD KH\n",
    ],
)
def test_it_reads_as_the_clean_file_does(typed):
    assert reviewed(typed)[READ].equals(reviewed(CLEAN)[READ])


def test_ranks_after_a_number_are_read_where_it_can_be_no_card():
    hands = cribstats.batch(io.BytesIO(b"3 4-5-6-T-J-K\n12 4 5 6 T J K\n4 5 6 T J K\n"), "pone")
    assert hands["cards"].tolist() == ["4 5 6 T J K"] * 3


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3 4 5 6 T J K\n", "a full stop after a line's number"),
        (f"{ONE} dealer TS KD\n", "commas or tabs between columns"),
        (f"Vs,Is dealer,Hand,Throw\nB1,C1,{ONE},TS KD\n", "Cannot tell who dealt from 'C1'"),
        ("Deal,Winner\n1,me\n2,them\n", "no column of cards"),
        ("game,role,discard,score,starter\n1,pone,8C KC,0-0*,QC\n", "no column of cards"),
        ("Deal,Margin\n101,3\n102,8\n", "no column of cards"),
    ],
)
def test_what_is_ambiguous_is_refused_for_its_true_cause(cli, typed, cause):
    told = cli("review -", stdin=typed, status=2).stderr
    assert cause in told and "cards from 'Deal'" not in told


def as_excel_saves(rows):
    """With the text in a table of shared strings, escapes and all."""
    book, plain, saved = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    texts = [cell for row in rows for cell in row]
    for row in rows:
        book.active.append([f"text {texts.index(cell)}" for cell in row])
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            part = source.read(name).decode()
            part = re.sub(r't="inlineStr"><is><t>text (\d+)</t></is>', r't="s"><v>\1</v>', part)
            if name == "[Content_Types].xml" and "sharedStrings" not in part:
                kind = openpyxl.xml.constants.SHARED_STRINGS
                part = part.replace(
                    "</Types>",
                    f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>',
                )
            if name != "xl/sharedStrings.xml":
                target.writestr(name, part)
        items = "".join(
            f"<si><r><t>{text[:2]}</t></r><r><t>{text[2:]}</t></r></si>" for text in texts
        )
        space = openpyxl.xml.constants.SHEET_MAIN_NS
        target.writestr("xl/sharedStrings.xml", f'<sst xmlns="{space}">{items}</sst>')
    return io.BytesIO(saved.getvalue())


def test_a_workbooks_escapes_are_read_as_what_they_stand_for():
    rows = [["cards", "note"], ["4C 5D 6H_x000D_\nTS JC KD", "a_x005F_x000D_b"]]
    assert cribstats.batch(as_excel_saves(rows), "pone")[["cards", "note"]].to_numpy().tolist() == [
        [ONE, "a_x000D_b"]
    ]


@pytest.mark.parametrize("note", ["_x000D_", "a_x005F_x0041_b", "_x0041_x0042_", "x005F_"])
def test_text_that_looks_like_an_escape_comes_back_from_a_workbook(cli, note):
    cli("batch - --pone -o out.xlsx", stdin=f"cards,note\n{ONE},{note}\n")
    assert cribstats.batch("out.xlsx")["note"].tolist() == [note]


def test_too_many_rows_for_a_workbook_are_refused_before_the_work(cli, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 61)
    cli("batch - --all -o out.xlsx", stdin=f"{ONE}\n" * 2)
    monkeypatch.setattr("cribstats.api.batch.entry_rows", None)
    monkeypatch.setattr("cribstats.api.games.play_match", None)
    for line in ("batch - --all -o more.xlsx", "simulate book book --games 20 --deals more.xlsx"):
        assert "Write CSV instead" in cli(line, stdin=f"{ONE}\n" * 3, status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["out.xlsx"]


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf", "a.xlsx", "a.csv", "a.json"])
def test_a_full_disk_is_one_line_in_every_format(cli, monkeypatch, name):
    class Full(io.FileIO):
        def write(self, data):
            raise OSError(28, "No space left on device")

    Path(name).write_text("precious")
    opened = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, *how, **more: (
            Full(path, "w") if path.suffix == ".part" else opened(path, *how, **more)
        ),
    )
    flag = "--chart" if name[2:] in ("png", "svg", "pdf") else "-o"
    told = cli(f"discard {ONE} --pone {flag} {name}", status=1).stderr
    assert told == f"Error: Cannot write {name}: No space left on device.\n"
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "precious")]
