import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.api.many import POINT_COLUMNS
from cribstats.formats.card_texts import read_card_texts
from cribstats.notation import parse_deal
from cribstats.rules import STANDARD


def test_integers_in_any_order_and_both_roles():
    cards = np.random.default_rng(1).permuted(np.tile(np.arange(52), (9000, 1)), axis=1)[:, :6]
    frame = cribstats.analyse_many(cards, opponent="random")
    assert list(frame) == [
        "line",
        "cards",
        "role",
        "rank",
        "discard",
        "keep",
        *POINT_COLUMNS,
        "loss",
    ]
    assert frame["line"].tolist() == np.arange(1, 9001).repeat(2).tolist()
    last = cribstats.analyse(cards[-1], "pone", opponent="random")
    assert tuple(frame.iloc[-1][["cards", "role", "discard"]]) == (
        last.cards,
        "pone",
        last.best.discard,
    )
    assert list(cribstats.analyse_many([], "pone")) == list(frame)


@pytest.mark.parametrize(
    ("hands", "message"),
    [
        (np.array([[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 4]]), "Hand 2: 2C is given twice"),
        (np.array([[0, 1, 2, 3, 4, 261]]), "Hand 1: '261' is no card"),
        (np.array([[0, 1, 2, 3, 4, -1]]), "is no card"),
        (np.array([[0, 1, 2, 3, 4]]), "has 5"),
        (np.array([[0, 1, 2, 3, 4, 5.5]]), "must be integers"),
        ("5H 5S JD 6C 7C 9D", "list of hands"),
    ],
)
def test_a_bad_hand_is_named(hands, message):
    with pytest.raises(cribstats.CardError, match=message):
        cribstats.analyse_many(hands, "dealer")


_WORDS = st.sampled_from([*"A5TJK01x", "10", "5H", "5s", "AC", "10D", "KH", "2C", "H5", "H", "J♦"])


@settings(max_examples=500)
@given(st.lists(_WORDS, min_size=5, max_size=7), st.sampled_from([" ", ",", "-", "", " , ", "\n"]))
@example([*"555555"], " ")
@example(["a 5", "a T", "a K"], ", ")
@example([*"K5KKK4"], "-")
@example(["5s", "10D", "AC", "KH", "2C", "5H"], "")
def test_the_quick_reader_agrees_with_the_plain_one_or_gives_way(words, gap):
    cards, suited, read = read_card_texts([gap.join(words), "A 2 3 4 5 6"], 6)
    if read[0]:
        assert parse_deal(gap.join(words), STANDARD) == (tuple(cards[0]), suited[0])
    assert read[1]  # one odd hand does not slow the others


@pytest.mark.parametrize(
    "form",
    [
        lambda texts: texts,
        lambda texts: [text.translate(str.maketrans("CDHS", "♣♦♥♠")) for text in texts],
        lambda texts: [text.split() for text in texts],
        lambda texts: pd.DataFrame([text.split() for text in texts]),
        lambda texts: pd.DataFrame({"cards": texts}),
    ],
    ids=["texts", "symbols", "lists", "a card a column", "one column"],
)
def test_clean_texts_are_read_at_once_in_any_container(form, monkeypatch):
    monkeypatch.setattr("cribstats.api.many.parse_deal", None)
    frame = cribstats.analyse_many(form(["KD 2C 10H 4S 4D 9C", "AS 3S 5S 7S 9S JS"]), "pone")
    assert frame["cards"].tolist() == ["2C 4D 4S 9C TH KD", "AS 3S 5S 7S 9S JS"]
