"""The search, beside a plain best response that plays out one hand and one style at a time."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np
import pytest

from cribstats import peg
from cribstats.analysis.their_cards import their_cards
from cribstats.cards import RANKS
from cribstats.models.library import current_library
from cribstats.models.opponents import Mixture
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS
from cribstats.scoring.combinatorics import set_number
from tests import oracle
from tests.analysis.test_lines import strategy_at

MIXTURE = Mixture("mixed", {"random": 0.2, "casual": 0.3, "expert": 0.5}, slips=0.1)


def chances_by_style(policy, tree, hands):
    """By rank, for the player on turn: its chance in each style, and last in a whole slip."""
    seat, history, choices = tree
    held, pile = list(hands[seat]), []
    for move in history:
        pile = [] if move == "restart" else [*pile, move[1]]
        if move != "restart" and move[0] == seat:
            held.remove(move[1])
    fitting = [rank for rank in held if rank in choices]
    greedy = max(choices, key=lambda rank: (oracle.pegged([*pile, rank]), rank))
    by_expert = strategy_at(policy, tree, hands)
    return {
        rank: (1 - MIXTURE.slips) * np.array([any_card, rank == greedy, by_expert[rank], any_card])
        + MIXTURE.slips * any_card
        for rank in choices
        for any_card in [fitting.count(rank) / len(fitting)]
    }


class PlainSearch:
    """A world is (tree, both hands, its chance in each style). `payoff` takes the pegging."""

    def __init__(self, rules, seat, mine, played, payoff):
        self.seat, self.opponent = seat, current_library().opponent("book", rules)
        self.policy, unseen = self.opponent.play_policy, 4 - np.bincount(mine, minlength=13)
        usual = their_cards(self.opponent, TWO_SEATS[1 - seat], unseen).keeps()
        laid = [rank for player, rank in played if player != seat]
        self.worlds = []
        for rest in combinations_with_replacement(range(13), rules.kept - len(laid)):
            theirs = sorted([*laid, *rest])
            ways = prod(comb(unseen[rank], theirs.count(rank)) for rank in set(theirs))
            if not ways:
                continue
            slip = MIXTURE.slips * ways / comb(unseen.sum(), rules.kept)
            keep = (1 - MIXTURE.slips) * usual[set_number(theirs)] + slip
            chances = [(1 - MIXTURE.slips) * weight * keep for weight in MIXTURE.weights.values()]
            hands = [theirs, mine] if seat else [mine, theirs]
            tree = oracle.play_tree(hands, rules.single_count, payoff=payoff)
            self.follow(tree, hands, np.array([*chances, slip]), played)
        self.by_style = sum(chances for *_, chances in self.worlds)

    def follow(self, tree, hands, chances, played):
        for player, rank in played:
            if tree[0] != player:
                return
            if player != self.seat:
                chances = chances * chances_by_style(self.policy, tree, hands)[rank]
            tree = tree[2][rank]
        if tree[0] == self.seat:
            self.worlds.append((tree, hands, chances))

    def best(self, worlds):
        total, alike, waiting = 0, defaultdict(list), list(worlds)
        while waiting:
            tree, hands, chances = waiting.pop()
            if not isinstance(tree, tuple):
                total += chances.sum() * tree
            elif tree[0] == self.seat:
                alike[tree[1]].append((tree, hands, chances))
            else:
                by_rank = chances_by_style(self.policy, tree, hands)
                waiting += [(tree[2][r], hands, chances * p) for r, p in by_rank.items()]
        return total + sum(max(self.by_card(group).values()) for group in alike.values())

    def by_card(self, worlds):
        ranks = worlds[0][0][2]
        return {r: self.best([(tree[2][r], *rest) for tree, *rest in worlds]) for r in ranks}

    def values(self):
        return {RANKS[r]: v / self.by_style.sum() for r, v in self.by_card(self.worlds).items()}


def asked(rules, seat, hand, played, payoff, **more):
    """`played` has the cards in order, and a dash where the player on turn said go."""
    turns = [(at % 2, RANKS.index(card)) for at, card in enumerate(played) if card != "-"]
    plain = PlainSearch(rules, seat, sorted(map(RANKS.index, hand)), turns, payoff)
    opponent = replace(plain.opponent, mixture=MIXTURE)
    cards, known = " ".join(played).replace("-", "go"), {"role": TWO_SEATS[seat], "hand": hand}
    return plain, peg(cards, **known, variant=rules.name, opponent=opponent, explain=True, **more)


TURNS = [
    (FIVE_CARD, 0, "47T", ""),
    (FIVE_CARD, 1, "A58", "7"),
    (STANDARD, 1, "2567", "878"),
    (STANDARD, 1, "A2KQ", "9KQ"),
    pytest.param(STANDARD, 0, "3489", "4K", marks=pytest.mark.slow),
    pytest.param(STANDARD, 0, "A2KQ", "K9Q-", marks=pytest.mark.slow),
    pytest.param(STANDARD, 1, "3579", "K", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("rules", "seat", "hand", "played"), TURNS)
def test_values_and_styles_are_those_of_the_plain_search(rules, seat, hand, played):
    plain, result = asked(rules, seat, hand, played, lambda pegs: sum(pegs) * (1 if seat else -1))
    so_far = result.points[TWO_SEATS[seat]] - result.points[TWO_SEATS[1 - seat]]
    values = {card.card: card.value + so_far for card in result.advice}
    assert values == pytest.approx(plain.values(), abs=1e-6)
    styles = [result.styles[name] for name in MIXTURE.weights]
    random, casual, expert, whole_slip = plain.by_style / plain.by_style.sum()
    assert styles == pytest.approx([random + whole_slip, casual, expert], abs=1e-6)


@pytest.mark.parametrize(
    ("seat", "hand", "played", "pone_needs"), [(0, "3489", "4K85", 3), (1, "A29K", "4K3", 3)]
)
@pytest.mark.slow
def test_chances_go_by_who_pegs_out_first(seat, hand, played, pone_needs):
    """The dealer needs one, and is sure to peg it. So the play decides the game."""

    def i_win(pegs):
        before_the_dealer = pegs[: next(at for at, points in enumerate([*pegs, 1]) if points > 0)]
        return (-sum(before_the_dealer) >= pone_needs) == (seat == 0)

    score = (120, 121 - pone_needs) if seat else (121 - pone_needs, 120)
    plain, result = asked(STANDARD, seat, hand, played, i_win, score=score)
    wins = {card.card: card.win for card in result.advice}
    assert wins == pytest.approx(plain.values(), abs=1e-5)
