import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cribstats.analysis.ranking import (
    THROW_TIE_BREAKS,
    best_of,
    losses,
    rank_choices,
    ties_for_best,
)

choices = st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=15)


@given(choices, st.integers(0, 100))
def test_the_order_is_net_then_game_points_then_total_whatever_the_rounding(rows, seed):
    dust = np.random.default_rng(seed).uniform(0, 1e-12, (3, len(rows)))
    figures = dict(zip(("net", "game_points", "total"), np.array(rows).T + dust, strict=True))
    order, ranks = rank_choices(figures, "net", THROW_TIE_BREAKS)
    lost = losses(figures["net"])
    wins = [row[0] for row in rows]
    assert order.tolist() == sorted(range(len(rows)), key=rows.__getitem__, reverse=True)
    assert ranks.tolist() == [1 + sum(other > win for other in wins) for win in wins]
    assert lost.round(6).tolist() == [max(wins) - win for win in wins]
    assert (lost == 0).tolist() == ties_for_best(figures["net"]).tolist() == (ranks == 1).tolist()
    assert best_of(figures["net"][None]).tolist() == [wins.index(max(wins))]
