from random import Random

import numpy as np
import pytest

import cribstats
from cribstats.analysis.pegging.best_reply import Beliefs
from cribstats.analysis.pegging.their_hands import ranks_held
from cribstats.analysis.search.rivals import rival_for
from cribstats.analysis.search.settings import FOR_THE_GAME
from cribstats.cards import NAMES
from cribstats.game.moves import Lay
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.models.library import current_library
from cribstats.notation import parse_cards
from cribstats.position import Position
from cribstats.rules import STANDARD

HAND = "2C 5D 6H 8S 9C QD"


def test_the_champion_throws_for_the_game():
    view = cribstats.View("standard", "dealer", 1, (119, 113), parse_cards(HAND).cards, Random(0))
    throws = [cribstats.make_player(name).discard(view) for name in ("champion", "expert")]
    champion, expert = map(cribstats.analyse(HAND, score="119*-113").option, throws)
    assert champion.rank == 1 and expert.discard == "6H 9C" and expert.loss > 0.005


def view_after(played, keep, seat, scores):
    """The starter is 9C, and the throw was AD 2D."""
    state = GameState.at_the_lead(STANDARD, seat, parse_cards(keep).cards, (1, 5), 32)
    for card in parse_cards(played).cards:
        state.apply(Lay(card))
    return state.view(Random(0))._replace(scores=scores)


def test_the_champion_declines_a_pair_that_could_lose_the_game():
    early, late = (view_after("4S", "4H 7H 8C 8S", 1, at) for at in ((10, 10), (112, 115)))
    champion, expert = cribstats.make_player("champion"), cribstats.make_player("expert")
    assert NAMES[champion.play(early)] == NAMES[expert.play(late)] == "4H"
    assert NAMES[champion.play(late)] != "4H"


def test_the_champion_heeds_the_score_and_the_cards_seen_from_the_first_deal():
    """It lays what `peg` advises, which far from the end is not always what an expert lays."""
    champion, expert, differs = (
        cribstats.make_player("champion"),
        cribstats.make_player("expert"),
        0,
    )
    for seed in range(40):
        lead, starter, *dealt = Random(seed).sample(range(52), 8)
        state = GameState.at_the_lead(STANDARD, 1, tuple(dealt[:4]), tuple(dealt[4:]), starter)
        state.apply(Lay(lead))
        view = state.view(Random(0))._replace(scores=(40, 50))
        advice = cribstats.peg([lead], hand=dealt[:4], seen=[starter, *dealt[4:]], score="40*-50")
        wins = {card.card: card.win for card in advice.advice}
        assert wins[NAMES[champion.play(view)]] > max(wins.values()) - 0.001
        differs += wins[NAMES[expert.play(view)]] < max(wins.values()) - 0.001
    assert differs


def test_the_champion_pegs_out_when_it_can():
    view = view_after("9S", "9H TC JC QC", 1, (119, 115))
    assert NAMES[cribstats.make_player("champion").play(view)] == "9H"
    assert NAMES[cribstats.make_player("expert").play(view)] != "9H"


@pytest.mark.parametrize("name", ["expert", "champion"])
@pytest.mark.parametrize(
    "wrong",
    [
        {"seat": 1, "role": "dealer"},
        {"laid": ((0, 12),)},
        {"laid": ((1, 12),)},
        {"laid": ((0, 12), (1, 20)) * 5},
        {"legal": ()},
    ],
)
def test_a_view_that_is_out_of_turn_is_an_error(name, wrong):
    view = view_after("", "4H 3H KH KS", 0, (10, 10))._replace(**wrong)
    with pytest.raises(cribstats.PlayError):
        cribstats.make_player(name).play(view)


def test_in_an_endgame_the_champion_allows_for_either_kind_of_opponent():
    """What it expects them to hold lies between what an expert and a champion would hold."""
    turn, position = turn_of(view_after("", "4H 7H 8C 8S", 0, (0, 0))), Position(118, 118)
    expert, champion = (current_library().opponent(n, STANDARD) for n in ("expert", "champion"))
    stranger, for_points = (
        rival_for(rival, turn, position, FOR_THE_GAME) for rival in (champion, expert)
    )
    by_expert, by_champion, by_either = (
        np.array(ranks_held(beliefs, turn).believed)
        for beliefs in (for_points.beliefs, Beliefs(stranger.as_champion), stranger.beliefs)
    )
    apart = by_champion - by_expert
    share = (by_either - by_expert) @ apart / (apart @ apart)
    assert abs(apart).max() > 0.1 and 0.2 < share < 0.8
    assert by_either == pytest.approx(by_expert + share * apart, abs=0.002)
