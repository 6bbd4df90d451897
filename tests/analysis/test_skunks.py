"""The chances of a skunk, and playing for other stakes than a win."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.rules import FIVE_CARD, STANDARD

STAKES = {"win": (1, 0.01, 0.01), "game-points": (2, 1, 0.02), "net-games": (2, 1, 1)}
games = st.sampled_from([STANDARD, STANDARD, FIVE_CARD])
seeds, roles = st.integers(0, 10**6), st.sampled_from(["dealer", "pone"])


def worth(choice, by):
    return np.dot(STAKES[by], (choice.win, choice.skunk, -choice.skunked))


@settings(max_examples=20)
@given(games, seeds, st.integers(1, 25), st.integers(1, 20), roles, st.sampled_from(list(STAKES)))
@pytest.mark.slow
def test_escaping_a_skunk_is_winning_with_thirty_more(rules, seed, need, short, role, by):
    """Between experts, who play alike at every score. A throw's order follows its figures."""
    cards, leader = Random(seed).sample(range(52), rules.dealt), rules.target - need
    behind = rules.skunk_line + 1 - short

    def options(*score, opponent="expert"):
        asked = {"score": score, "variant": rules.name, "opponent": opponent, "by": by}
        return cribstats.analyse(cards, role, **asked)

    trailing, nearer = options(behind, leader), options(behind + 30, leader)
    for option in trailing.options:
        assert 1 - option.skunked == pytest.approx(nearer.option(option.discard).win, abs=1e-8)
    ranked = options(leader, behind, opponent="champion").options
    assert np.diff([worth(option, by) for option in ranked]).max() < 2e-4
    for option in ranked:
        assert option.net_games == pytest.approx(worth(option, "net-games") - 1)
        assert option.skunk <= option.win <= 1 - option.skunked + 1e-12


@settings(max_examples=25)
@given(games, seeds, st.integers(2, 16), st.integers(2, 9), st.integers(0, 1))
@pytest.mark.slow
def test_so_it_is_in_the_play_where_the_count_stops_at_the_last_hole(
    rules, seed, need, short, first
):
    """At a player's last choice, after which nothing depends on what is played for."""
    scores = rules.target - need, rules.skunk_line + 1 - short
    state = GameState(rules, first_dealer=first, scores=scores)
    referee = Referee(state, [cribstats.make_player("book")] * 2, seed)
    while state.deal < 2 and state.phase != "over" and state.scores[1] <= rules.skunk_line:
        if state.phase == "play" and len(state.legal) == len(state.view(Random(0)).hand) == 2:
            view = state.view(Random(0))
            nearer = [score + 30 * (score <= rules.skunk_line) for score in view.scores]
            here, there = (
                {card.card: card for card in cribstats.peg(view, opponent="expert", score=s).advice}
                for s in (view.scores, nearer)
            )
            for name, card in here.items():
                chance = 1 - card.skunked if state.player else card.skunk
                assert chance == pytest.approx(there[name].win, abs=1e-7)
        state.apply(referee.next_move())


@pytest.mark.slow
def test_a_lost_game_is_played_against_the_skunk():
    best = cribstats.analyse("5-5-6-J-Q-K", score="84-112*").best
    assert best.discard in ("6 Q", "6 K") and best.skunked < 0.01
    ends = cribstats.simulate(
        ["champion"] * 2, score="84-112*", cards="5-5-6-J-Q-K", games=10, seed=1
    ).players[0]
    assert ends.skunked_rate == 0 and ends.net_games == -1


def test_a_skunk_is_fought_for_only_as_the_game_is_decided():
    """A dealer on 89 who may yet win does not keep cards to peg two. It rolls out at 47%."""
    option = cribstats.analyse("2S 3C 3H 4C 4D 6C", score="110-89*").option("3H 6C")
    lead = cribstats.peg(hand=option.keep, seen=option.discard, score="110-89*").advice[0]
    assert option.skunk == pytest.approx(0.47, abs=0.1)
    assert 0.47 < lead.skunk < 0.6  # the advice gains on a stranger, who is weaker than a champion
    decided = [cribstats.odds(score).skunk for score in ("118-88*", "118*-84")]
    assert decided == pytest.approx(
        [cribstats.odds(s).win for s in ("118-118*", "118*-114")], abs=0.01
    )


@pytest.mark.slow
def test_game_points_take_a_risk_that_wins_do_not(cli):
    for_wins, for_points = (
        cribstats.analyse("2-3-7-8-J-Q", score="112-80*", by=by) for by in ("win", "game-points")
    )
    assert for_points.best.discard == "7 8" != for_wins.best.discard
    assert for_points.best.game_points == pytest.approx(2.58, abs=0.05)
    assert for_wins.best.game_points == pytest.approx(2.27, abs=0.05)
    start = {"score": "112-80*", "cards": "2-3-7-8-J-Q", "games": 30, "seed": 1}
    rates = [
        cribstats.simulate(["champion"] * 2, by=[by, "win"], **start).players[0].skunk_rate
        for by in ("win", "game-points")
    ]
    assert rates[1] > rates[0] + 0.1


def test_a_card_is_laid_to_get_past_the_line(cli):
    line = "peg 7 --hand 2-5-8-9 --seen K-6-Q --score 88*-115 --compare 2"
    told = " ".join(cli(line).stdout.split())
    assert told.startswith("Lay 8.") and "you need 3 more to escape a skunk" in told
    assert "after 8 skunked" in told
    header = cli(line + " --by net-games --format csv").stdout.splitlines()[0]
    assert header.endswith("win,own,theirs,game_points,skunk,skunked,net_games")


def test_skunks_are_shown_only_when_they_matter(cli):
    assert "skunk" not in cli("discard 2-5-6-8-9-Q --score 105*-100").stdout
    assert "skunk" not in cli("odds 96*-104").stdout
    told = " ".join(cli("discard 5-5-6-J-Q-K --score 84-112* --explain").stdout.split())
    assert "and of being skunked 0." in told and "play to get past 90" in told


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("odds 84-112*", "play to get past 90: you need 7 more holes"),
        ("odds 112*-84", "play to hold them under 91"),
        ("odds 26-57* --variant five-card", "get past 30"),
        ("odds 60-119*", "all but decided"),
        ("odds 0*-0", "10 holes ahead of par, and they are 6 holes behind the par hole at 6"),
    ],
)
def test_odds_says_what_is_left_to_play_for(cli, line, words):
    assert words in " ".join(cli(line).stdout.split())


def test_odds_gives_both_seats_holes():
    odds = cribstats.odds("84-112*", by="net-games")
    assert (
        odds.skunked == pytest.approx(0.21, abs=0.02) and odds.by_own_point > 0.02 > odds.own_point
    )
    assert np.subtract(odds.par_holes, odds.pone_par_holes[:-1]).tolist() == [10] * 4
    for role, hole in zip(("dealer", "pone"), odds.skunk_holes, strict=True):
        short, enough = (cribstats.odds((at, 112), role).skunked for at in (hole - 1, hole))
        assert short >= 0.5 > enough


@pytest.mark.parametrize(
    "line", ["peg --hand A-2-3-4 --pone", "train", "play --variant three-player"]
)
def test_stakes_need_a_score(cli, line):
    assert "needs the score" in cli(f"{line} --by net-games", status=2).stderr
