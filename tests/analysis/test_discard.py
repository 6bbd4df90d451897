from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.sources import crib_sources, hand_sources
from cribstats.notation import parse_cards
from cribstats.rules import OPPONENTS, VARIANTS
from tests import oracle

HAND = "5H 5S JD 6C 7C 9D"
deals = st.lists(st.integers(0, 51), min_size=6, max_size=6, unique=True)


def test_the_example():
    best = cribstats.analyse(HAND, role="dealer", opponent="random").best
    assert (best.discard, best.keep, best.rank, best.loss) == ("9D JD", "5H 5S 6C 7C", 1, 0)
    assert (best.hand, best.crib) == pytest.approx((12.260870, 4.297914), abs=1e-6)


@pytest.mark.parametrize(
    ("variant", "cards", "every"),
    [
        ("standard", HAND, 2),
        ("standard", "2H 5H 9H TH JH QH", 2),
        ("standard", "JC JD JH JS 5C 5D", 1),
        ("standard", "3S 4S 5S 5D QS KD", 2),
        ("five-card", "4C 5C 6C JC JD", 1),
        ("five-card", "7C 7D 7H 7S 8S", 3),
        ("three-player", "4C 5C 6C JC 5D", 2),
        ("four-player", "AD 2D 3H KS QS", 4),
    ],
)
@pytest.mark.slow
def test_every_column_agrees_with_plain_enumeration(variant, cards, every):
    analysis = cribstats.analyse(cards, "pone", opponent="random", variant=variant)
    hand, crib = np.indices((30, 30))
    net = hand - crib / (2 if variant == "three-player" else 1)
    for option in analysis.options[::every]:
        joint = oracle.joint(parse_cards(cards).cards, parse_cards(option.discard).cards)
        assert analysis.joint(option.discard) == pytest.approx(joint, abs=1e-12)
        for name, points in (("hand", hand), ("crib", crib), ("net", net)):
            mean = (joint * points).sum()
            assert getattr(option, name) == pytest.approx(mean)
            spread = np.sqrt((joint * (points - mean) ** 2).sum())
            assert getattr(option, f"{name}_sd") == pytest.approx(spread)
        seen = hand[joint > 0], crib[joint > 0]
        assert option[5:7] + option[9:11] == tuple(f(x) for x in seen for f in (min, max))


@given(deals, st.permutations(range(4)), st.sampled_from(list(OPPONENTS)))
def test_suits_may_be_renamed_and_cards_reordered(cards, suits, opponent):
    def renamed(some):
        return [card // 4 * 4 + suits[card % 4] for card in some]

    one = cribstats.analyse(cards, "dealer", opponent=opponent)
    other = cribstats.analyse(renamed(cards)[::-1], "dealer", opponent=opponent)
    for option in one.options:
        twin = other.option(renamed(parse_cards(option.discard).cards))
        assert twin.rank == option.rank
        assert twin[4:16] == pytest.approx(option[4:16], abs=1e-7)


@given(deals, st.sampled_from(list(OPPONENTS)), st.sampled_from(list(VARIANTS)))
def test_the_parts_add_up(cards, opponent, variant):
    rules = VARIANTS[variant]
    analysis = cribstats.analyse(cards[: rules.dealt], "pone", opponent=opponent, variant=variant)
    best, values = analysis.best, analysis.rankings[0].values
    assert analysis.joint().sum() == pytest.approx(1)
    assert best.total == pytest.approx(best.hand - best.crib / (rules.sides - 1) + best.pegging)
    assert [o.loss for o in analysis.options] == pytest.approx(
        [best.total - o.total for o in analysis.options], abs=1e-8
    )
    for place, throw in enumerate(values.throws):
        hand, crib = hand_sources(values, place), crib_sources(values, place)
        assert (crib.flush > 0) == (len({card % 4 for card in throw}) == 1)
        assert sum(hand) == pytest.approx(values.figures["hand"][place])
        assert sum(crib) == pytest.approx(values.figures["crib"][place])


@pytest.mark.parametrize("cards", ["2H 5H 9H TH JH QH", "4C 5C 6C JC JD 7C"])
def test_each_source_agrees_with_counting_every_starter(cards):
    values = cribstats.analyse(cards, "dealer").rankings[0].values
    for place, keep in enumerate(values.keeps):
        counts = [cribstats.score(keep, cut) for cut in range(52) if cut not in values.hand.cards]
        for kind, points in hand_sources(values, place)._asdict().items():
            assert points == pytest.approx(np.mean([getattr(count, kind) for count in counts]))


def test_ranks_alone_are_the_average_over_suits_without_flushes():
    unknown = cribstats.analyse("5 5 J J 4 6", "dealer", opponent="book").option("J 5")
    hands, cribs = [], []
    for five, jacks, four, six in product((1, 2, 3), permutations(range(4), 2), range(4), range(4)):
        cards = [16, 40 + jacks[0], 16 + five, 40 + jacks[1], 12 + four, 20 + six]
        values = cribstats.analyse(cards, "dealer", opponent="book").rankings[0].values
        place = values.throws.index(tuple(cards[:2]))
        for found, sources in ((hands, hand_sources), (cribs, crib_sources)):
            parts = sources(values, place)
            found.append(sum(parts) - parts.flush)
    assert (unknown.hand, unknown.crib) == pytest.approx((np.mean(hands), np.mean(cribs)))
