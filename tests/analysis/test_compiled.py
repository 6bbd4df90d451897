"""The compiled loops give what their numpy twins do."""

import sys
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats.analysis import warming
from cribstats.analysis.champion.own_choice import how_it_lays
from cribstats.analysis.discard.values import value_throws
from cribstats.cards import Hand
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.models.library import current_library
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD, VARIANTS

needs = st.one_of(st.integers(1, 5), st.integers(1, 35), st.integers(1, 61))
games = st.sampled_from([STANDARD, STANDARD, FIVE_CARD])


def both_ways(counter, work):
    before = counter.left
    try:
        for counter.left in (10**9, 0):
            yield work()
    finally:
        counter.left = before


@given(st.sampled_from(list(VARIANTS.values())), st.integers(0, 10**6), st.sampled_from([52, 16]))
def test_cribs_and_shows(rules, seed, pack):
    cards = Random(seed).sample(range(52 - pack, 52), rules.dealt)  # 16 has many jacks and pairs
    hand, role = Hand(tuple(sorted(cards)), suited=seed % 4 > 0), rules.roles[seed % 2]
    opponent = current_library().opponent("book" if seed % 3 else "random", rules)
    plain, compiled = both_ways(warming.SHOWS, lambda: value_throws(hand, role, opponent))
    assert np.allclose(compiled.joint, plain.joint, rtol=0, atol=1e-14)
    assert np.array_equal(compiled.joint > 0, plain.joint > 0)
    cribs = (values.cribs.by_starter()[:, plain.starters > 0] for values in (plain, compiled))
    assert np.allclose(*cribs, rtol=0, atol=1e-14)
    for name, figure in plain.figures.items():
        assert compiled.figures[name] == pytest.approx(figure, abs=1e-6 if "sd" in name else 1e-12)
        assert compiled.figures[name].dtype == figure.dtype


@given(games, st.integers(0, 10**6), needs, needs, st.sampled_from(["dealer", "pone"]))
def test_scored_throws(rules, seed, need, their_need, role):
    cards = Random(seed).sample(range(52), rules.dealt)
    cards = cards if seed % 3 else [cribstats.cards.RANKS[card // 4] for card in cards]
    asked = {"score": (rules.target - need, rules.target - their_need), "variant": rules.name}

    def chances():
        frame = cribstats.analyse(cards, role, opponent="expert", by="total", **asked).to_frame()
        return frame.sort_values("discard")[["win", "skunk", "skunked"]].to_numpy()

    plain, compiled = both_ways(warming.SCORED_THROWS, chances)
    assert compiled == pytest.approx(plain, abs=1e-9)


@given(games, st.integers(0, 10**6), needs, needs)
def test_the_champions_search(rules, seed, need, their_need):
    state = GameState(
        rules, first_dealer=0, scores=(rules.target - need, rules.target - their_need)
    )
    referee = Referee(state, [cribstats.make_player("book")] * 2, seed)
    opponent = current_library().opponent("champion", rules)
    while state.deal < 2 and state.phase != "over":
        if state.phase == "play" and state.legal:
            view = state.view(Random(0))
            asked = opponent.champion, opponent, turn_of(view), Position(*view.scores)
            plain, compiled = both_ways(warming.SEARCHES, lambda asked=asked: how_it_lays(*asked))
            assert compiled == pytest.approx(plain, abs=1e-4)
        state.apply(referee.next_move())


def test_without_numba_the_twins_serve(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(warming, "_has_numba", warming._has_numba.__wrapped__)  # noqa: SLF001
    assert not warming.Compiling(0).is_warm()
