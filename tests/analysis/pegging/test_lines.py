from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats import peg
from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.pegging.lines import play_out
from cribstats.cards import RANKS
from cribstats.combinatorics import rank_sets, set_number
from cribstats.models.library import current_library
from cribstats.models.opponents import PEGGING_UNIT
from cribstats.rules import FIVE_CARD, STANDARD
from tests import oracle


def strategy_at(policy, tree, hands):
    seat, history, choices = tree
    laid = [move for move in history if move != "restart"]
    held = list(hands[seat])
    for player, rank in laid:
        if player == seat:
            held.remove(rank)
    chances = policy.strategy(policy.moves(laid, seat, min(held)), held)
    assert list(chances) == list(choices) and sum(chances.values()) == pytest.approx(1)
    return chances


def mean_net(policy, tree, hands):
    if not isinstance(tree, tuple):
        return tree
    chances = strategy_at(policy, tree, hands)
    return sum(p * mean_net(policy, tree[2][rank], hands) for rank, p in chances.items() if p)


@pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD])
@given(cards=st.lists(st.integers(0, 51), min_size=8, max_size=8, unique=True))
def test_lines_and_shipped_values_agree_with_the_plain_game(rules, cards):
    hands = [sorted(card // 4 for card in part[: rules.kept]) for part in (cards[:4], cards[4:])]
    policy, numbers = current_library().play_policy(rules), [set_number(hand) for hand in hands]
    expected = mean_net(policy, oracle.play_tree(hands, rules.single_count), hands)
    ends = play_out(policy, *np.array(numbers)[:, None]).ends
    assert ends.chance @ (ends.dealer - ends.pone) == pytest.approx(expected)
    shipped = current_library().opponent("expert", rules).pegging[tuple(numbers)] * PEGGING_UNIT
    assert shipped == pytest.approx(expected, abs=PEGGING_UNIT)


def test_advice_agrees_with_a_plain_best_response():
    policy, mine = current_library().play_policy(FIVE_CARD), [3, 6, 9]
    unseen = 4 - np.bincount(mine, minlength=13)
    prior = their_cards(current_library().opponent("book", FIVE_CARD), "dealer", unseen).keeps()

    def best(worlds):
        """Worlds that pone cannot tell apart, each (tree, hands, chance)."""
        total, groups, waiting = 0, defaultdict(list), list(worlds)
        while waiting:
            tree, hands, chance = waiting.pop()
            if not isinstance(tree, tuple):
                total -= chance * tree
            elif tree[0] == 1:
                waiting += [
                    (tree[2][r], hands, chance * p)
                    for r, p in strategy_at(policy, tree, hands).items()
                ]
            else:
                groups[tree[1]].append((tree, hands, chance))
        return total + sum(max(by_card(group).values()) for group in groups.values())

    def by_card(group):
        return {rank: best([(t[2][rank], h, c) for t, h, c in group]) for rank in group[0][0][2]}

    worlds = [
        (oracle.play_tree([mine, theirs], True), [mine, theirs], chance)
        for theirs, chance in zip(rank_sets(3).tolist(), prior, strict=True)
    ]
    advice = peg(hand="4 7 T", role="pone", variant="five-card", opponent="book").advice
    expected = {RANKS[rank]: value for rank, value in by_card(worlds).items()}
    assert {card.card: card.value for card in advice} == pytest.approx(expected, abs=0.003)
