import re

import numpy as np
import pytest

from cribstats.analysis.champion.endings import sampled_endings
from cribstats.analysis.champion.ranges import keeps_to_score
from cribstats.analysis.discard.values import value_throws
from cribstats.models.library import current_library
from cribstats.models.play_machine import seat_of
from cribstats.notation import parse_deal
from cribstats.position import Position, by_seat
from cribstats.rules import FIVE_CARD
from cribstats.solver.champion.second_examples import played_out
from cribstats.solver.champion.self_play import SelfPlay


@pytest.mark.parametrize(("role", "scores"), [("pone", (55, 55)), ("dealer", (52, 56))])
@pytest.mark.slow
def test_deals_that_are_spread_evenly_end_as_shuffled_ones_do(role, scores):
    rival, position = current_library().opponent("champion", FIVE_CARD), Position(*scores)
    hand = parse_deal("2C 4D 5H 9S JD", FIVE_CARD)
    values = value_throws(hand, role, rival)
    place = int(values.figures["total"].argmax())
    keeps = keeps_to_score(rival, position, role, tuple(values.unseen.tolist()), 1)
    mine, theirs = sampled_endings(rival.champion, values, place, position, keeps)

    game = SelfPlay(current_library().opponent("expert", FIVE_CARD))
    cards = np.array([hand.cards], np.uint8)
    asked = seat_of(role), cards, np.array(by_seat(*position, role))[:, None], np.array([[place]])
    wins, *_ = played_out(rival.champion, game, *asked, np.random.default_rng(0), 8000)
    assert mine.sum() + theirs.sum() == pytest.approx(1)
    assert 0.1 < mine.sum() == pytest.approx(wins.mean(), abs=0.02)


def test_an_ending_that_no_sampled_deal_met_is_not_called_impossible(cli):
    told = cli("discard 3-T-K-Q-7-A --score 111-119* --explain").stdout
    assert re.search(r"held short, and you lose later +<1% +<1%", told)


def test_only_his_heels_settles_a_game_on_the_cut(cli):
    """After a jack, 9 3 3 9 7 would still peg pone out."""
    line = "discard 3H 7S 9D QH KD --variant five-card --compare 3H,9D --score"
    for score, on_a_jack in (("56-58*", "<1"), ("56-59*", "0")):
        rows = [row.split() for row in cli(f"{line} {score}").stdout.splitlines()]
        assert [row[-3] for row in rows if row[:2] == ["QH", "KD"]] == [on_a_jack]


def test_his_heels_is_not_called_the_hand(cli):
    told = cli("discard AH 2S 4D 9C KC --variant five-card --score 59*-55 --explain").stdout
    assert "on the hand alone or with his heels" in " ".join(told.split())
