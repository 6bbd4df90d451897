from collections import Counter
from math import comb, prod

import numpy as np
import pytest

import cribstats
from cribstats.analysis.their_cards import rest_of_deal
from cribstats.models.library import current_library
from cribstats.models.opponents import PEGGING_UNIT, WHOLE
from cribstats.notation import parse_cards
from cribstats.rules import STANDARD, VARIANTS
from cribstats.scoring.combinatorics import rank_sets, set_number, set_numbers
from tests import oracle
from tests.rivals import deal_around


def test_their_throws_agree_with_a_plain_sum_over_their_hands():
    opponent, unseen = (
        current_library().opponent("book", STANDARD),
        [4, 4, 4, 4, 1, 3, 4, 4, 4, 4, 2, 4, 4],
    )
    expected, sets = np.zeros((13, 91)), rank_sets(6).tolist()
    for deal, _, throw, share in zip(
        *(part.tolist() for part in opponent.throws["pone"][:4]), strict=True
    ):
        held = Counter(sets[deal])
        if weight := share * prod(comb(unseen[rank], n) for rank, n in held.items()):
            for starter in range(13):
                expected[starter, throw] += weight * (unseen[starter] - held[starter])
    expected /= expected.sum(axis=1, keepdims=True)
    assert rest_of_deal(opponent, "dealer", np.array(unseen)).crib == pytest.approx(
        expected, abs=1e-12
    )


@pytest.mark.parametrize(
    ("variant", "name", "role", "cards"),
    [
        ("standard", "expert", "dealer", "5H 5S JD 6C 7C 9D"),
        ("standard", "book", "pone", "2H 3H 8H TH QH KS"),
        ("standard", "casual", "pone", "AC AD AH 4S JC JS"),
        ("five-card", "expert", "pone", "4C 5C 6C JC JD"),
        ("three-player", "book", "pone", "5H 5S JD 6C 7C"),
        ("four-player", "expert", "partner", "5H 9S JD QC KC"),
    ],
)
@pytest.mark.slow
def test_values_agree_with_dealing_real_cards(variant, name, role, cards):
    opponent, deals = current_library().opponent(name, VARIANTS[variant]), 150_000
    analysis = cribstats.analyse(cards, role, opponent=name, variant=variant)
    others, keeps, starters = deal_around(parse_cards(cards).cards, opponent, role, deals, seed=3)
    for option in analysis.options[::2]:
        throw = np.tile(parse_cards(option.discard).cards, (deals, 1))
        cribs = oracle.shows(np.column_stack([throw, others, starters]), True)
        assert option.crib == pytest.approx(cribs.mean(), abs=4 * cribs.std() / deals**0.5)
        assert option.crib_sd == pytest.approx(cribs.std(), abs=0.05)
        if opponent.pegs_by_pairs:
            mine = set_number(card // 4 for card in parse_cards(option.keep).cards)
            pairs = opponent.pegging[:, mine] if role == "dealer" else -opponent.pegging[mine]
            pegging = pairs[set_numbers(keeps // 4)] * PEGGING_UNIT
            assert option.pegging == pytest.approx(
                pegging.mean(), abs=4 * pegging.std() / deals**0.5
            )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["casual", "book", "expert"])
def test_every_deal_has_a_whole_policy(variant, name):
    rules = VARIANTS[variant]
    for policy in current_library().opponent(name, rules).throws.values():
        shares = np.bincount(policy.deal, policy.share)
        assert set(shares) == {0, WHOLE}
        assert np.count_nonzero(shares) == {6: 18_395, 5: 6_175}[rules.dealt]


def test_a_thinking_opponent_feeds_their_crib_and_starves_mine():
    def mean(opponent):
        return cribstats.table("crib", opponent=opponent).groupby("role")["crib"].mean()

    change = mean("book") - mean("random")
    assert -0.7 < change["dealer"] < -0.3 < 0.3 < change["pone"] < 0.8
