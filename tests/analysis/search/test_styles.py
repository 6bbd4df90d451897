"""Each style is how its player really lays, and the advice follows the opponent's style."""

import json
import re
from collections import Counter
from io import StringIO
from itertools import combinations_with_replacement
from math import comb, prod
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats import peg
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.styles import STYLES, one_reply_ahead
from cribstats.cards import RANKS, rank_of, ranks_of
from cribstats.game.opponents import opponent_from
from cribstats.game.players import BookPlayer, CasualPlayer
from cribstats.game.view import turn_of
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.combinatorics import set_number
from tests import oracle


class Watched:
    """Plays at random, and keeps each view in which it had a choice."""

    def __init__(self):
        self.views = []

    def discard(self, view):
        return view.random.sample(view.hand, 2)

    def play(self, view):
        self.views += [view] * (len(set(ranks_of(view.legal))) > 1)
        return view.random.choice(view.legal)


@pytest.mark.parametrize("name", ["random", "casual", "book", "expert"])
@given(st.sampled_from([STANDARD, FIVE_CARD]), st.integers(0, 10**6))
def test_a_player_lays_as_its_style_says(name, rules, seed):
    watched, player = Watched(), cribstats.make_player(name)
    cribstats.play_game(
        [watched] * 2, variant=rules.name, seed=seed, scores=[rules.target - 12] * 2
    )
    view = Random(seed).choice(watched.views or [None])
    if view is None:
        return
    tries = 1 if name in ("casual", "book") else 150
    laid = Counter(rank_of(player.play(view._replace(random=Random(n)))) for n in range(tries))

    beliefs = Beliefs(opponent_from("expert", rules), turn_of(view), None)
    by_hand = STYLES[name](beliefs.play_rules.policy, beliefs.node, len(view.hand))
    ranks = sorted(set(ranks_of(view.legal)))
    chances = by_hand[: len(ranks), 0, set_number(ranks_of(view.hand))].astype(float)
    assert all(chances[ranks.index(rank)] for rank in laid)
    assert [laid[rank] / tries for rank in ranks] == pytest.approx(chances, abs=0.1)


@pytest.mark.parametrize("played", ["", "7", "K 6", "4 5", "9 9 A"])
def test_book_looks_one_reply_ahead(played):
    """Against every hand that the other player could be dealt from a whole pack."""
    pile, policy = [*map(RANKS.index, played.split())], opponent_from("book", STANDARD).play_policy
    cards, state = 4 - (len(pile) + 1) // 2, policy.history(pile)[0]
    worths = one_reply_ahead(policy, np.array([state]))[0]
    for rank in (0, 3, 4, 7, 12):
        after, worth = [*pile, rank], oracle.pegged([*pile, rank])
        for hand in combinations_with_replacement(range(13), cards):
            chance = prod(comb(4, hand.count(each)) for each in set(hand)) / comb(52, cards)
            replies = [[*after, each] for each in hand]
            points = [oracle.pegged(r) for r in replies if sum(map(oracle.pips, r)) <= 31]
            worth -= chance * max(points, default=-1)  # their go is a point to me
        assert worths[rank] == pytest.approx(worth)


def test_a_fifteen_is_taken_from_a_player_who_leads_high_without_thinking(cli):
    line = "peg K --hand 3-5-7-9 --dealer"
    assert cli(f"{line} --opponent casual").stdout.startswith("Lay 5.")
    assert cli(f"{line} --opponent expert").stdout.startswith("Lay 3")
    assert cli(line).stdout.startswith("Lay 5.")


def test_it_says_when_the_card_depends_on_who_they_are(cli):
    line = "peg K --hand 2-5-7-K --dealer"
    assert cli(line).stdout.startswith("Lay 5. Against an expert, lay 7 instead.")
    assert cli(f"{line} --opponent expert").stdout.startswith("Lay 7.")
    assert "Against an expert" not in cli(f"{line} --opponent casual").stdout


def test_a_card_that_is_right_against_an_expert_or_a_stranger_is_no_mistake(cli):
    def remark(card, opponent):
        told = cli(f"peg K {card} --hand 2-5-7-K --dealer --opponent {opponent}").stdout
        return told.partition("Your cards so far\n- ")[2]

    assert remark("7", "stranger").startswith("7 was sound. It is right against an expert.")
    assert remark("K", "stranger").startswith("K cost")
    assert "3 cost" in cli("peg K 3 --hand 3-5-7-9 --dealer --opponent casual").stdout
    plays = cribstats.review(StringIO("2-5-7-K (3-9) dealer: K 7 ..."), plays=True)
    assert plays["kind"].isna().all() and plays["loss"][0] > 0.1
    assert "right against an expert" in plays["reason"][0]


def test_their_cards_tell_their_style(cli):
    def styles(played):
        line = f"peg {played} --hand 2-3-7-9 --dealer --explain --format json"
        return json.loads(cli(line).stdout)["styles"]

    high, low = styles("K 7 Q"), styles("4 7 4")
    assert sum(high.values()) == pytest.approx(1) and list(high) == list(STYLES)
    assert high["casual"] > 0.3 and low["casual"] < 0.05
    assert peg("K", hand="2 3 7 9", opponent="book", explain=True).styles["book"] > 0.99


def test_cards_within_a_twentieth_of_a_point_all_but_tie(cli):
    best, *others = peg(hand="T J Q K", role="pone").advice
    close = [card.card for card in others if best.value - card.value < 0.05]
    told = cli("peg --hand T-J-Q-K --pone").stdout.partition("\n")[0]
    assert [card.card for card in others if card.card in told[6:]] == close != []
    assert f"within {max(best.value - one.value for one in others[: len(close)]):.2f} " in told


class HalfAndHalf(CasualPlayer):
    """Lays as `book` does in the deals whose starter is red, and otherwise as `casual`."""

    def discard(self, view):
        return view.hand[:2]

    def play(self, view):
        return (BookPlayer() if view.starter % 4 in (1, 2) else CasualPlayer()).play(view)


def test_a_player_of_ones_own_gets_the_weights_that_fit_it():
    mixture = opponent_from(HalfAndHalf, FIVE_CARD).mixture
    assert mixture.weights == pytest.approx({"casual": 0.5, "book": 0.5}, abs=0.07)
    assert mixture.slips < 0.01
    told = str(peg("K", hand="3 5 9", variant="five-card", opponent=HalfAndHalf).explain())
    assert "foretell" in told


class LaysItsLowest(HalfAndHalf):
    def play(self, view):
        return view.legal[0]


def test_a_player_who_is_like_no_style_is_said_to_fit_badly():
    fit = opponent_from(LaysItsLowest, FIVE_CARD).mixture.fit
    assert int(re.search(r"foretell (\d+)%", fit)[1]) < 60
