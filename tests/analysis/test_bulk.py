from math import comb

import numpy as np
import pandas as pd
import pytest

import cribstats
from cribstats.analysis.bulk import MANY_DEALS
from cribstats.analysis.deals import every_deal, every_rank_deal
from cribstats.analysis.their_cards import disjoint_sums
from cribstats.cards import NAMES
from cribstats.rules import STANDARD, VARIANTS
from cribstats.scoring.combinatorics import rank_counts, set_count, ways

NUMBERS = ["rank", "hand", "crib", "net", "pegging", "total", "loss"]


def some_hands(size):
    """Plain deals, then ones rich in jacks and in one suit, then ones without suits."""
    random = np.random.default_rng(5)
    packs = [range(52), [*range(0, 52, 4), 41, 42, 43, 17], range(36, 48)]
    hands = [
        " ".join(NAMES[c] for c in random.choice(packs[n % 3], size, False)) for n in range(240)
    ]
    return [
        " ".join(card[0] for card in h.split()) if n % 5 == 0 else h for n, h in enumerate(hands)
    ]


@pytest.mark.parametrize(
    ("variant", "opponent", "role"),
    [
        ("standard", "random", "dealer"),
        ("standard", "expert", "pone"),
        ("five-card", "book", "dealer"),
        ("five-card", "random", "pone"),
        ("three-player", "expert", "pone"),
        ("four-player", "casual", "partner"),
        ("four-player", "random", "pone"),
    ],
)
@pytest.mark.slow
def test_the_tables_agree_with_one_hand_at_a_time(variant, opponent, role):
    hands, setting = some_hands(VARIANTS[variant].dealt), {"opponent": opponent, "variant": variant}
    assert len(hands) > MANY_DEALS
    singly = pd.concat([cribstats.analyse(hand, role, **setting).to_frame() for hand in hands])
    few = cribstats.analyse_many(hands[:9], role, **setting)
    every = cribstats.analyse_many(hands, role, every=True, **setting)
    assert every["discard"].tolist() == singly["discard"].tolist()
    assert every["keep"].tolist() == singly["keep"].tolist()
    assert every[NUMBERS].to_numpy() == pytest.approx(singly[NUMBERS].to_numpy(), abs=1e-9)
    first = every.drop_duplicates("line").reset_index(drop=True)
    pd.testing.assert_frame_equal(cribstats.analyse_many(hands, role, **setting), first)
    pd.testing.assert_frame_equal(few, first[:9])


@pytest.mark.parametrize(("theirs", "mine"), [(2, 4), (4, 3), (3, 3)])
def test_card_removal_agrees_with_counting(theirs, mine):
    values = np.random.default_rng(2).random((set_count(theirs), 3))
    expected = ways(theirs, 4 - rank_counts(mine)) @ values
    assert disjoint_sums(values, theirs, mine) == pytest.approx(expected)


def test_every_deal_is_counted_once():
    for listing, kinds in ((every_deal, 962_988), (every_rank_deal, 18_395)):
        deals, counts = listing(STANDARD)
        assert (len(counts), counts.sum()) == (kinds, comb(52, 6))
        assert (np.diff(deals.cards.astype(int), axis=1) > 0).all()
