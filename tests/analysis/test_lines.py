import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats.models.library import current_library
from cribstats.models.opponents import PEGGING_UNIT
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.combinatorics import set_number
from cribstats.solver.lines import play_out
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
