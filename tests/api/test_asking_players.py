"""A player of the user's own can ask for advice with its view, and answer in text."""

import io
from random import Random

import pandas as pd
import pytest

import cribstats
from cribstats.rules import VARIANTS


class Advised:
    def __init__(self):
        self.views = []

    def discard(self, view):
        self.views.append(view)
        return cribstats.analyse(view).best.discard

    def play(self, view):
        result = cribstats.peg(view)
        assert result.count == view.count and result.player.startswith(view.role)
        assert sorted(card.card for card in result.advice) == sorted(
            cribstats.card_text(view.legal).split()
        )
        self.views.append(view)
        return result.advice[0].card


@pytest.mark.parametrize("rules", VARIANTS.values(), ids=list(VARIANTS))
@pytest.mark.slow
def test_a_player_follows_the_advice_through_a_game(rules):
    player, scores = Advised(), [rules.target - 35] * rules.sides
    game = cribstats.play_game(
        [player, *["random"] * (rules.players - 1)], variant=rules.name, seed=2, scores=scores
    )
    first, throw = (
        player.views[0],
        next(e for e in game.events if (e.kind, e.player) == ("throw", 0)),
    )
    score = first.scores if rules.players == 2 else None
    by_hand = cribstats.analyse(first.hand, first.role, variant=rules.name, score=score)
    assert cribstats.card_text(throw.cards) == by_hand.best.discard
    with pytest.raises(cribstats.InputError, match="Give it to analyse"):
        cribstats.peg(first)
    with pytest.raises(cribstats.InputError, match="Give it to peg"):
        cribstats.analyse(player.views[1])


class Says:
    def __init__(self, throw, card):
        self.discard, self.play = (
            lambda view: throw,
            lambda view: card if len(view.hand) == 4 else view.legal[0],
        )


def first_moves(throw, card):
    deck = "5H 5S JD 6C 7C 9D AC AD 2C 2D 3C 3D KS"
    game = cribstats.play_game(
        [Says(throw, card), "random"],
        decks=[deck],
        first_dealer=1,
        scores=(119, 0),
        seed=Random(0).random(),
    )
    return [
        cribstats.card_text(e.cards)
        for e in game.events
        if e.kind in ("throw", "lay") and e.player == 0
    ][:2]


@pytest.mark.parametrize(
    ("throw", "card"), [("9D JD", "5H"), (["j", "9d"], "5"), ("jack of diamonds, 9♦", "5♥")]
)
def test_a_player_may_answer_in_text(throw, card):
    assert first_moves(throw, card) == ["9D JD", "5H"]


@pytest.mark.parametrize(
    ("throw", "card"),
    [("9D", "5H"), ("9D KD", "5H"), ("5 9", "5H"), ("9 J", "9D"), ("9 J", "5 6"), ("9 J", "go")],
)
def test_text_that_is_no_legal_answer_is_a_play_error(throw, card):
    with pytest.raises(cribstats.PlayError, match="Says"):
        first_moves(throw, card)


def test_cards_go_to_numbers_and_back_in_their_order():
    assert cribstats.card_numbers("jd 5♥") == [41, 18] and cribstats.card_text([41, 18]) == "JD 5H"
    for function, cards in ((cribstats.card_numbers, "5 J"), (cribstats.card_text, [52])):
        with pytest.raises(cribstats.CardError):
            function(cards)


@pytest.mark.parametrize(
    ("line", "result"),
    [
        (
            "peg 7 --hand 2-5-8-9 --score 60*-60",
            lambda: cribstats.peg("7", hand="2 5 8 9", score="60*-60"),
        ),
        ("peg 7H 8C", lambda: cribstats.peg("7H 8C")),
        (
            "simulate book casual --games 6 --seed 1",
            lambda: cribstats.simulate(["book", "casual"], games=6, seed=1),
        ),
    ],
)
def test_a_frame_is_the_commands_csv(cli, line, result):
    written = io.StringIO(cli(f"{line} --format csv").stdout)
    expected = pd.read_csv(written, dtype={"card": str}, keep_default_na=False)
    pd.testing.assert_frame_equal(result().to_frame(), expected, check_dtype=False, atol=1e-7)
