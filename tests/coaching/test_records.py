import pytest

import cribstats
from cribstats.api.discard import advice_of
from cribstats.api.peg import peg_report
from cribstats.cards import RANKS
from cribstats.coaching.card_grades import grade_card
from cribstats.coaching.explanation import explain
from cribstats.coaching.grades import grade_throw
from cribstats.notation import parse_cards


def ranked(cards, role=None, **more):
    return advice_of(cribstats.analyse(cards, role, **more)).roles[0]


def test_an_explanation_holds_the_facts():
    explanation = explain(ranked("3-4-5-9-Q-K", "pone"))
    best, _, runner_up, on_points, *_ = explanation.verdict
    assert (best.discard, runner_up.discard) == ("9 Q", "9 K")
    assert explanation.leads[0] == cribstats.peg(hand=best.keep, seen="9 Q").advice[0].card
    assert on_points.hand + on_points.crib + on_points.pegging == pytest.approx(runner_up.loss)
    assert explanation.pegging.without.discard == "9 K" and explanation.board is None
    assert sum(cut.cards * cut.hands[0] for cut in explanation.cuts) / 46 == pytest.approx(
        best.hand
    )


def test_with_a_score_it_knows_the_cuts_that_go_out():
    facts = explain(ranked("5H 5S JD 6C 7C 9D", score="107-115*")).board
    assert facts.finish == ("pone", 14, 6)
    assert [RANKS[cut.rank] for cut in facts.out_on_hand.cuts] == list("4567")
    assert facts.out_on_hand.chance == pytest.approx(12 / 46)


def test_a_graded_throw():
    graded = grade_throw(ranked("5H 5S JD 6C 7C 9D", "pone"), parse_cards("5H 5S").cards)
    assert (graded.for_points.best.discard, graded.kind) == ("9D JD", "giving away fives")
    assert graded.comparison.fives_spared == 2 and graded.for_game is None


def test_a_graded_card():
    cards = peg_report("5", "K 9 2 8", "dealer", "", None, "expert", "standard").facts.cards
    values = {advice.card: advice.value for advice in cards.advice}
    assert grade_card(cards, "2").grade[:4] == (
        "2",
        "K",
        pytest.approx(values["K"] - values["2"]),
        None,
    )
    assert grade_card(cards, "2").is_mistake and not grade_card(cards, "K").is_mistake
