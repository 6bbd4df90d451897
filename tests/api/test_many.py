import numpy as np
import pytest

import cribstats
from cribstats.api.many import POINT_COLUMNS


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
