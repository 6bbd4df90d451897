import json
from collections import defaultdict
from random import Random

import numpy as np
import pytest
from cribbage_scorer.cribbage_scorer import play_score_ongoing
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats import PlayError, peg
from cribstats.analysis.beliefs.their_cards import holding
from cribstats.analysis.pegging.lines import play_out
from cribstats.cards import RANKS
from cribstats.combinatorics import rank_sets, set_number
from cribstats.models.opponents import PEGGING_UNIT, opponent_for
from cribstats.models.play_policy import play_policy_for
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.play import play_combinations, play_points
from tests import oracle


def test_the_cases_that_programs_get_wrong():
    assert not any(laid.points for laid in peg("6 5 6 5").plays)
    assert peg("4 6 5").plays[-1].combinations == (("fifteen", 2), ("run", 3))
    assert peg("K 9 4 5 3").plays[-1].combinations == (("thirty-one", 2), ("run", 3))
    result = peg("K Q 9 7 4 T 6 8")
    assert (result.points, result.turn) == ({"pone": 2, "dealer": 1}, None)
    assert next(laid.player for laid in result.plays if laid.card == "7") == "dealer"
    assert peg("K 5 T", hand="5 7 9 9", role="dealer").advice == []


@pytest.mark.parametrize(
    "written", ["K Q 9 go 7 4 T 6 go 8", "K Q 9 go go 7 4 T 6 go go 8 go", "kq9GO74t68"]
)
def test_gos_may_be_written_or_not(written):
    assert peg(written).points == {"pone": 2, "dealer": 1}


def test_restarts_and_last_cards():
    assert peg("K K T A A").plays[-1].points == 0  # no pair across a restart
    assert peg("A A 2 2 3 3 9 T").plays[-1].combinations == (("thirty-one", 2),)
    assert peg("K 9 4 5 3 go 2").points == {"pone": 5, "dealer": 0}
    assert peg("7 7 7 7").points == {"pone": 6, "dealer": 14}
    assert [laid.player for laid in peg("K Q 5 go 2 3").plays[-2:]] == ["pone", "pone"]
    assert peg("K Q 9 go go", variant="five-card")[1:4] == ({"pone": 1, "dealer": 0}, 0, None)
    assert peg("K Q 9 go go 2 K", variant="three-player").points == {
        "pone 1": 0,
        "pone 2": 0,
        "dealer": 2,
    }


@pytest.mark.parametrize(
    ("played", "known", "message"),
    [
        ("5H 5H", {}, "5H falls to dealer, but it is already laid"),
        ("5 5 5 5 5", {}, "fifth 5"),
        ("5 go", {}, "Nobody can say go at a count of 5"),
        (
            "K Q 5 go go 3",
            {},
            "Dealer cannot hold 3: it would have fitted when dealer said go at 25",
        ),
        ("A A 2 2 3 3 4 4 9", {}, "9 comes after the play is over"),
        ("K Q 9 7", {"variant": "five-card"}, "ends at the first 31 or go"),
        (
            "K 5 T 7",
            {"hand": "5 7 9 2", "role": "dealer"},
            r"go at 25 \(7 does not fit\): your 2 fits",
        ),
        ("8", {"hand": "5 7 9 2", "role": "pone"}, "8 falls on your turn"),
        ("5H", {"hand": "5H 7C 9C 2D", "role": "dealer"}, "in your hand"),
        ("", {"hand": "5 7 9"}, "4 cards that you kept"),
        ("", {"hand": "5H 7C 9C 2D", "seen": "5H"}, "given twice"),
        ("5", {"score": "100-100"}, "--hand"),
    ],
)
def test_impossible_plays_name_the_card_and_the_reason(played, known, message):
    with pytest.raises(ValueError, match=message):
        peg(played, **known)


def test_card_points_agree_with_two_other_scorers():
    random = Random(4)
    for _ in range(3000):
        low = random.randrange(9)
        pile = [
            card // 4 for card in random.sample(range(4 * low, 4 * low + 20), random.randint(1, 8))
        ]
        if (count := sum(map(oracle.pips, pile))) <= 31:
            points = play_points(pile, len(pile) - 1, pile[-1], count)
            assert points == sum(n for _, n in play_combinations(pile[:-1], pile[-1], count))
            assert points == oracle.pegged(pile)
            if count < 31:  # cribbage-scorer counts 31 along with the last card
                assert (
                    points
                    == play_score_ongoing(
                        [(r + 1, "CDHS"[pile[:at].count(r)]) for at, r in enumerate(pile)]
                    )[1]
                )


def strategy_at(policy, tree, hands):
    seat, history, choices = tree
    laid = [move for move in history if move != "restart"]
    held = list(hands[seat])
    for player, rank in laid:
        if player == seat:
            held.remove(rank)
    chances = policy.strategy(policy.moves(laid, seat, min(held)), held)
    assert list(chances) == list(choices) and sum(chances.values()) == pytest.approx(1)
    return chances


def mean_net(policy, tree, hands):
    if not isinstance(tree, tuple):
        return tree
    chances = strategy_at(policy, tree, hands)
    return sum(p * mean_net(policy, tree[2][rank], hands) for rank, p in chances.items() if p)


@pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD])
@given(cards=st.lists(st.integers(0, 51), min_size=8, max_size=8, unique=True))
def test_lines_and_shipped_values_agree_with_the_plain_game(rules, cards):
    hands = [sorted(card // 4 for card in part[: rules.kept]) for part in (cards[:4], cards[4:])]
    policy, numbers = play_policy_for(rules), [set_number(hand) for hand in hands]
    expected = mean_net(policy, oracle.play_tree(hands, rules.single_count), hands)
    ends = play_out(policy, *np.array(numbers)[:, None]).ends
    assert ends.chance @ (ends.dealer - ends.pone) == pytest.approx(expected)
    shipped = opponent_for("expert", rules).pegging[tuple(numbers)] * PEGGING_UNIT
    assert shipped == pytest.approx(expected, abs=PEGGING_UNIT)


def test_advice_agrees_with_a_plain_best_response():
    policy, mine = play_policy_for(FIVE_CARD), [3, 6, 9]
    unseen = 4 - np.bincount(mine, minlength=13)
    prior = holding(opponent_for("book", FIVE_CARD), "dealer", unseen).keeps()

    def best(worlds):
        """Worlds that pone cannot tell apart, each (tree, hands, chance)."""
        total, groups, waiting = 0, defaultdict(list), list(worlds)
        while waiting:
            tree, hands, chance = waiting.pop()
            if not isinstance(tree, tuple):
                total -= chance * tree
            elif tree[0] == 1:
                waiting += [
                    (tree[2][r], hands, chance * p)
                    for r, p in strategy_at(policy, tree, hands).items()
                ]
            else:
                groups[tree[1]].append((tree, hands, chance))
        return total + sum(max(by_card(group).values()) for group in groups.values())

    def by_card(group):
        return {rank: best([(t[2][rank], h, c) for t, h, c in group]) for rank in group[0][0][2]}

    worlds = [
        (oracle.play_tree([mine, theirs], True), [mine, theirs], chance)
        for theirs, chance in zip(rank_sets(3).tolist(), prior, strict=True)
    ]
    advice = peg(hand="4 7 T", role="pone", variant="five-card", opponent="book").advice
    expected = {RANKS[rank]: value for rank, value in by_card(worlds).items()}
    assert {card.card: card.value for card in advice} == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("cards", ["3 4 5 6 K K", "A 2 9 T J Q", "5 5 5 5 2 8"])
def test_every_keep_pegs_soundly_even_one_that_no_expert_holds(cards):
    for option in cribstats.analyse(cards, "pone").options[::4]:
        advice = peg(hand=option.keep, role="pone", seen=option.discard).advice
        assert option.pegging - 0.01 < advice[0].value < option.pegging + 0.3
        assert sum(card.probability for card in advice) == pytest.approx(1)


def test_advice_stays_sound_after_blunders():
    # Nobody leads a 5 from this hand, and no expert lets the count reach 21.
    assert peg("5 6", hand="5 4 K 9", role="pone").advice[0].card == "4"
    assert peg("K 5 6", hand="5 Q 2 3", role="dealer").advice[0].card == "Q"
    assert peg("5", hand="K 9 2 8", role="dealer").advice[0].card == "K"


def test_with_a_score_it_pegs_out_and_defends():
    out = peg("7", hand="2 5 8 9", role="dealer", score="119-120").advice
    assert (out[0].card, out[0].win) == ("8", 1) and out[1].win < 0.9
    # For points a pair is taken. Six holes from defeat, with a winning hand to show, it is not.
    known = {"hand": "9 9 6 6", "role": "pone", "seen": "3 K Q"}
    assert peg("6 6", **known).advice[0].card == "6"
    assert peg("6 6", **known, score="108-110").advice[0].win > 0


def test_json(cli):
    result = json.loads(cli("peg 4H 6S --hand 4H,5C,JD,KS --pone --format json").stdout)
    assert result["points"] == {"pone": 0, "dealer": 0} and len(result["plays"]) == 2
    assert [list(card) for card in result["advice"]] == [["card", "value", "probability"]] * 3
    assert result["advice"][0]["card"] == "5C"
    assert "advice" not in json.loads(cli("peg 4H --hand 4H,5C,JD,KS --pone --format json").stdout)


def test_errors_are_play_errors():
    with pytest.raises(PlayError):
        peg("go")
