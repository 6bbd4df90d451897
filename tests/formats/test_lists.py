"""Plain lists as people jot them down, and the quick way through long files."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.formats.reading.hand_file import HandFile, Listener
from cribstats.rules import FIVE_CARD, STANDARD

FIRST, HAND = "A 3 6 8 T Q", "2 4 4 7 J K"


def read(*lines, rules=STANDARD, choices=False):
    """The entries, the bad rows, and all else that was said."""
    faults, said = [], []
    stream = io.BytesIO("\n".join(lines).encode())
    hands = HandFile(
        stream, rules, None, choices, Listener(faults.append, said.append, said.append)
    )
    return list(hands.good_entries()), faults, " ".join(said)


@pytest.mark.parametrize(
    "line",
    [
        f"• {HAND} pone",
        f"* {HAND} (pone)",
        f"- [x] {HAND} pone",
        f"👉 {HAND} pone 👍🏽🎉",
        f"{HAND} 😀 her crib",
        f"2️⃣ {HAND} pone👍",
        f"b) {HAND} pone",
        f"#2 {HAND} pone",
        f"#2,{HAND},pone",
        f"Hand #2: {HAND} pone",
        "🂢 🂴 🃄 🃗 🂫 🂾 pone",
    ],
)
def test_what_decorates_a_line_changes_nothing(line):
    (_, entry), faults, said = read(FIRST, line)
    assert [card[0] for card in str(entry.hand).split()] == HAND.split()
    assert (entry.role, faults, said) == ("pone", [], "")


@pytest.mark.parametrize(
    "line",
    [
        "#2 2 4 4 7 J X",
        f"Final hand: {HAND}",
        "2💎 4💎 4💙 7💙 J💎 K💎",
        "2\ufffd 4\ufffd 4\ufffd 7\ufffd J\ufffd K\ufffd",
        "2â™¥ 4â™¥ 4â™£ 7â™£ Jâ™¥ Kâ™¥",
        "?? ?? ?? ?? ?? ?? pone",
    ],
)
def test_a_hand_that_cannot_be_read_is_a_bad_row(line):
    entries, faults, _ = read(FIRST, "", line)
    assert len(entries) == 1 and [fault.line for fault in faults] == [3]


@pytest.mark.parametrize("line", [f"#{HAND}", f"# {HAND}", f"// too easy: {HAND}"])
def test_a_hand_that_is_put_aside_is_listed(line):
    entries, faults, said = read(FIRST, line)
    assert len(entries) == 1 and not faults and "as a comment: line 2" in said


def test_a_number_is_told_from_a_card_by_the_size_of_the_deal():
    (entry,), _, _ = read("#2 4 4 7 J K", rules=FIVE_CARD)
    assert str(entry.hand) == "4 4 7 J K"


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        *((each, "pone") for each in ("Pone’s hands", "== PONE ==", "When I was pone:")),
        *((each, None) for each in ("Not dealer", "Their hands", "My hands", "Game 2")),
        *((each, None) for each in ("# pone from here", "the other seat")),
        *((each, "dealer") for each in ("", "-----", "# a close one")),
    ],
)
def test_a_heading_gives_a_role_or_ends_the_last(heading, role):
    entries, _, said = read("Dealer's hands", FIRST, FIRST, heading, HAND, HAND)
    assert [entry.role for entry in entries] == ["dealer", "dealer", role, role]
    assert ("ends at line 4" in said) == (role is None)


def test_a_starter_that_has_lost_its_suit_is_a_bad_row():
    row = "2C 4H 4S 7D JC KD,pone,JC KD"
    (entry,), (fault,), _ = read("cards,role,throw,cut", f"{row},a 9H", f"{row},9?", choices=True)
    assert entry.starter == (8, 2) and "CSV UTF-8" in fault.cause


def test_the_chances_stand_together_and_the_users_columns_come_last():
    data = f"club,cards,score\nOak,{HAND},100*-90".encode()
    assert list(cribstats.batch(io.BytesIO(data)))[-8:] == [
        "win", "game_points", "skunk", "skunked", "net_games", "loss", "score", "club",
    ]  # fmt: skip


CARDS = [FIRST, HAND, "2c 4h 4s 7d 10c kd", "2♣ 4♥ 4♠ 7♦ J♣ K♦", "2C 2C 4S 7D JC KD", "4447K", '"']
CELLS = {
    "cards": st.sampled_from([*CARDS, FIRST, HAND, "Pone hands", "Game 2", f"#{HAND}", ""]),
    "role": st.sampled_from(["dealer", "dealer", "pone", "", '"', "north"]),
    "score": st.sampled_from(["", "", "9*-4"]),
    "variant": st.sampled_from(["", "", "five-card"]),
    "whose crib": st.sampled_from(["me", "Ann"]),
    "opponent": st.sampled_from(["Ann", "Bob"]),
    "note": st.sampled_from(["", " fine ", "ditto", "#1", "# 1", "one,more"]),
}


@st.composite
def files(draw):
    others = draw(st.lists(st.sampled_from(list(CELLS)[1:]), unique=True, max_size=3))
    names = draw(st.permutations(["cards", *others]))
    rows = draw(st.lists(st.tuples(*(CELLS[name] for name in names)), min_size=4, max_size=14))
    sound = [FIRST if name == "cards" else "" for name in names]
    return [",".join(cells) for cells in (names, sound, *rows)]


@settings(max_examples=200, derandomize=True)
@given(files())
def test_the_quick_way_agrees_with_the_plain_one(lines):
    quickly = read(*lines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HandFile, "_hands_in", lambda _, reader, rows: [None] * len(rows))
        assert quickly == read(*lines)
