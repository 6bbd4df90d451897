"""The compiled loops give what their numpy twins do."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.engine import LONG_RUN, PLAIN, Engine, engine_for
from cribstats.analysis.forecaster import Forecaster
from cribstats.cards import Hand
from cribstats.models.library import current_library
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD

needs = st.one_of(st.integers(1, 5), st.integers(1, 35), st.integers(31, 35), st.integers(1, 61))
games = st.sampled_from([STANDARD, STANDARD, FIVE_CARD])
ENGINES = PLAIN, LONG_RUN
# Or code that fails to compile would give way to its twin, and agree with it.
pytestmark = pytest.mark.filterwarnings("error:numba failed")


@given(games, st.integers(0, 10**6), needs, needs, st.sampled_from(["dealer", "pone"]))
@pytest.mark.slow
def test_scored_throws(rules, seed, need, their_need, role):
    hand = Hand(tuple(sorted(Random(seed).sample(range(52), rules.dealt))), suited=seed % 3 > 0)
    expert = current_library().opponent("expert", rules)
    asked = (
        value_throws(hand, role, expert),
        Position(rules.target - need, rules.target - their_need),
    )
    plain, compiled = (Forecaster(expert, each).after_throw(*asked).contests() for each in ENGINES)
    assert compiled == pytest.approx(plain, abs=1e-9)


def test_a_job_has_the_engine_that_its_size_pays_for():
    assert engine_for(deals=50, scored_deals=5) == PLAIN
    assert engine_for(deals=1000, scored_deals=100) == LONG_RUN
    assert engine_for(deals=1000, scored_deals=0) == Engine(tables=True, compiled=False)
