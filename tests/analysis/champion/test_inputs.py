"""What the networks are shown, and the deals that they learn from, against plain counts."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats.analysis.champion.cards import best_answers, laid_from, replies_in
from cribstats.analysis.discard import value_throws
from cribstats.cards import Hand
from cribstats.game.events import Deal, Go, Lay, Throw
from cribstats.game.state import GameState
from cribstats.models.champion import LastDeals
from cribstats.models.library import current_library
from cribstats.models.play import hand_number
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.solver.champion.self_play import CutDeals, SelfPlay
from cribstats.solver.last_deals.scores import hands_of
from tests import oracle

games = pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD], ids=lambda rules: rules.name)
decks = st.lists(st.integers(0, 51), min_size=13, max_size=13, unique=True)
ranks = st.integers(0, 12)


@games
@given(st.one_of(decks, st.permutations([*range(0, 52, 4), 41, 42, 43])))
def test_the_hands_of_many_deals_agree_with_one_deal(rules, deck):
    cards = sorted(deck[: rules.dealt])
    values = value_throws(Hand(tuple(cards)), "pone", current_library().opponent("random", rules))
    hands = hands_of(np.array([cards], np.uint8), 0, rules)
    assert hands.shows[0] == pytest.approx(values.joint.sum(axis=2), abs=1e-6)


@given(ranks, ranks, ranks)
def test_replies_and_answers_agree_with_the_plain_scorer(lead, reply, answer):
    policy = current_library().play_policy(STANDARD)
    replies, state = replies_in(policy), policy.machine.following[0, lead]
    assert replies.counts[state] == oracle.pips(lead)
    assert replies.points[state, reply] == oracle.pegged([lead, reply])
    (answers,) = best_answers(policy, np.array([state]), np.array([[answer]]))
    assert answers[reply] == oracle.pegged([lead, reply, answer])


@given(st.lists(ranks, min_size=4, max_size=4), st.integers(0, 4))
def test_the_cards_laid_are_the_keep_less_the_hand(keep, laid):
    numbers = (np.array([hand_number(cards)]) for cards in (keep, keep[laid:]))
    assert laid_from(*numbers).tolist() == [hand_number(keep[:laid])]


@cache
def networks_alone(champion):
    return replace(champion, last_deals=LastDeals.none())


@games
@given(decks, st.integers(1, 12), st.integers(1, 12))
def test_a_deal_played_in_bulk_agrees_with_the_game(rules, deck, pone_need, dealer_need):
    """Both throw their lowest cards, and a draw of 0 has the network lay its lowest card."""
    deck, scores = deck[: rules.deck_size], (rules.target - pone_need, rules.target - dealer_need)
    cards = np.sort(np.reshape(deck[:-1], (2, 1, -1))).astype(np.uint8)
    champion = networks_alone(current_library().champion(rules))
    starters, draws = np.array(deck[-1:], np.uint8), np.zeros((1, 2, 5))
    deals = CutDeals(cards, np.array(scores)[:, None], starters, draws)
    expert, lowest = current_library().opponent("expert", rules), np.zeros((2, 1), int)
    game = SelfPlay(champion, expert, deals, lowest)
    (endings,), (dealer_nets,) = game.finish(game.leads())

    state = GameState(rules, first_dealer=1, scores=scores)
    for move in (Deal(tuple(deck)), *(Throw(tuple(hand[0, :2].tolist())) for hand in cards)):
        state.apply(move)
    while state.phase == "play":
        state.apply(Lay(state.legal[0]) if state.legal else Go())
    shows = [event for event in state.events if event.kind in ("hand", "crib")]
    assert [show.points for show in shows[:2]] == [*game.known.shows[:, 0]][: len(shows)]
    pone, dealer = state.events[-len(shows) - 1].scores
    if shows:
        assert dealer_nets == dealer - pone
    if state.phase == "over":
        assert endings[state.result().winner, int(bool(shows))] == 1
    else:
        assert endings[0, 2] == pytest.approx(champion.board.chances[*state.scores[::-1], 0])
    assert endings.sum() == pytest.approx(1)
