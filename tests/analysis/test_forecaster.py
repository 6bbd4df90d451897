from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.forecaster import Forecaster
from cribstats.game.events import Deal
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.models.library import current_library
from cribstats.notation import parse_cards
from cribstats.position import Position
from cribstats.rules import VARIANTS
from cribstats.solver.champion.training import endgame_needs

HAND = "2C 5D 6H 8S 9C QD"


def test_certainties_are_exact():
    for option in cribstats.analyse(HAND, score="120*-60").options:
        assert (option.win, option.skunked) == (1, 0)
    assert {option.win for option in cribstats.analyse(HAND, score="60-120*").options} == {0}
    table = cribstats.table("win").set_index(["dealer_score", "pone_score"])
    assert table.loc[120, 60]["dealer_win"] == 1
    assert 0.55 < table.loc[0, 0]["dealer_win"] < 0.57


@pytest.mark.parametrize(
    ("opponent", "keeps", "spread"),
    [("expert", {"2 5 6 8", "2 5 6 9"}, 0.1), ("champion", {"2 5 6 8", "2 5 8 9"}, 0.05)],
)
def test_keeps_differ_in_the_endgame_as_their_pegging_does(opponent, keeps, spread):
    """The keeps are the best two by the sum over lines, and by an exact solution."""
    options = cribstats.analyse("2-5-6-8-9-Q", score="119*-113", opponent=opponent).options
    assert options[0].keep in keeps
    assert options[0].win - options[-1].win > spread


@pytest.mark.parametrize("cards", ["AAAA23", "222277", "5555JK", "444477", "7777A4"])
def test_the_richest_keeps_fit_the_tables(cards):
    for score in ((0, 0), (100, 100)):
        assert all(0 < o.win < 1 for o in cribstats.analyse(cards, score=score).options)


def test_par_holes_are_near_the_published_ones():
    assert cribstats.table("win").attrs["par_holes"] == pytest.approx([18, 44, 70, 96], abs=2)


@settings(max_examples=15)
@given(
    st.integers(0, 119),
    st.integers(0, 120),
    st.sampled_from(["dealer", "pone"]),
    st.sampled_from([("expert", 2e-9), ("champion", 0.005)]),
)
def test_a_point_more_never_hurts_much(own, theirs, role, against):
    opponent, slack = against
    here = cribstats.analyse(HAND, role, score=(own, theirs), opponent=opponent).best
    ahead = cribstats.analyse(HAND, role, score=(own + 1, theirs), opponent=opponent).best
    assert 0 <= here.skunk <= here.win + 1e-9 <= ahead.win + slack <= 1 + slack
    assert here.skunked <= 1 - here.win + 1e-9
    assert here.game_points == pytest.approx(2 * here.win + here.skunk)


class Throws:
    def __init__(self, throw, name):
        self.discard, self.play = lambda view: throw, cribstats.make_player(name).play


def play_one_deal(cards, throw, role, scores, rules, seed, name):
    """Player 0's chances of a win, of a skunk and of being skunked, and whether it pegged out."""
    rest = Random(seed).sample([card for card in range(52) if card not in cards], rules.dealt + 1)
    deck = [*rest[:-1], *cards, rest[-1]] if role == "dealer" else [*cards, *rest]
    state = GameState(rules, first_dealer=int(role == "pone"), scores=scores)
    referee = Referee(state, [Throws(throw, name), cribstats.make_player(name)], seed)
    state.apply(Deal(tuple(deck)))
    while state.phase not in ("deal", "over"):
        state.apply(referee.next_move())
    if state.phase == "deal":
        chances, (own, theirs) = current_library().opponent(name, rules).board.chances, state.scores
        if role == "pone":
            return *chances[theirs, own], 0
        win, skunked, skunk = chances[own, theirs]
        return 1 - win, skunk, skunked, 0
    game = state.result()
    won, pegged = game.winner == 0, game.events[-1].kind not in ("hand", "crib")
    return won, game.skunks[1] > 0, game.skunks[0] > 0, won and pegged


@pytest.mark.parametrize(
    ("name", "variant", "role", "scores"),
    [
        ("expert", "standard", "dealer", (118, 113)),
        ("expert", "standard", "pone", (113, 117)),
        ("expert", "standard", "pone", (114, 87)),
        ("expert", "standard", "dealer", (86, 111)),
        ("expert", "standard", "dealer", (70, 75)),
        ("expert", "five-card", "pone", (56, 55)),
        ("champion", "standard", "dealer", (119, 119)),
        ("champion", "five-card", "pone", (58, 59)),
    ],
)
@pytest.mark.slow
def test_chances_agree_with_the_engine(name, variant, role, scores):
    rules, (deals, slack) = VARIANTS[variant], (3000, 0.003) if name == "expert" else (300, 0.01)
    cards = parse_cards("2C 5C 6C JC 9D QD").cards[: rules.dealt]
    analysis = cribstats.analyse(cards, role, score=scores, variant=variant, opponent=name)
    best, ranked = analysis.best, analysis.rankings[0]
    endings = Forecaster(ranked.values.opponent).endings(
        ranked.values, ranked.places[0], Position(*scores), best.win
    )
    assert sum(endings) == pytest.approx(1)
    throw = parse_cards(best.discard).cards
    results = np.array(
        [play_one_deal(cards, throw, role, scores, rules, seed, name) for seed in range(deals)],
        float,
    )
    error = 3.5 * results.std(axis=0) / deals**0.5 + slack
    forecast = best.win, best.skunk, best.skunked, endings.peg_out
    assert (abs(results.mean(axis=0) - forecast) < error).all()


@pytest.mark.parametrize(("opponent", "gain"), [("expert", 0.02), ("champion", 0.03)])
def test_peg_and_discard_agree_on_the_chance(opponent, gain):
    """`discard` has me peg as the opponent does, and `peg` has me make the best reply."""
    setting = {"role": "pone", "score": (100, 100), "opponent": opponent}
    best = cribstats.analyse(HAND, **setting).best
    lead = cribstats.peg(hand=best.keep, seen=best.discard, **setting).advice[0]
    assert -0.01 < lead.win - best.win < gain


@pytest.mark.parametrize("variant", ["standard", "five-card"])
def test_the_shipped_champion_takes_over_where_the_constants_say(variant):
    rules, library = VARIANTS[variant], current_library()
    needs = endgame_needs(library.opponent("expert", rules).board)
    assert np.array_equal(library.opponent("champion", rules).champion.endgame, needs)
