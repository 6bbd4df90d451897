from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.winning.after_throw import pegging_out_chance
from cribstats.api.tables import par_holes
from cribstats.models.board import board_for
from cribstats.notation import parse_cards
from cribstats.position import Position
from cribstats.rules import STANDARD, VARIANTS

HAND = "2C 5D 6H 8S 9C QD"


def test_certainties_are_exact():
    for option in cribstats.analyse(HAND, score="120*-60").options:
        assert (option.win, option.skunked) == (1, 0)
    assert {option.win for option in cribstats.analyse(HAND, score="60-120*").options} == {0}
    table = cribstats.table("win").set_index(["dealer_score", "pone_score"])
    assert table.loc[120, 60]["dealer_win"] == 1
    assert 0.55 < table.loc[0, 0]["dealer_win"] < 0.57


def test_keeps_differ_in_the_endgame_as_their_pegging_does():
    options = cribstats.analyse("2-5-6-8-9-Q", score="119*-113").options
    assert {option.keep for option in options[:2]} == {"2 5 6 8", "2 5 6 9"}
    assert options[0].win - options[-1].win > 0.1


@pytest.mark.parametrize("cards", ["AAAA23", "222277", "5555JK", "444477", "7777A4"])
def test_the_richest_keeps_fit_the_tables(cards):
    for score in ((0, 0), (100, 100)):
        assert all(0 < o.win < 1 for o in cribstats.analyse(cards, score=score).options)


def test_par_holes_are_near_the_published_ones():
    assert par_holes(STANDARD) == pytest.approx([18, 44, 70, 96], abs=2)


@settings(max_examples=15)
@given(st.integers(0, 119), st.integers(0, 120), st.sampled_from(["dealer", "pone"]))
def test_a_point_more_never_hurts_much(own, theirs, role):
    here = cribstats.analyse(HAND, role, score=(own, theirs)).best
    ahead = cribstats.analyse(HAND, role, score=(own + 1, theirs)).best
    assert 0 <= here.skunk <= here.win + 1e-9 <= ahead.win + 2e-9 <= 1 + 2e-9
    assert here.skunked <= 1 - here.win + 1e-9
    assert here.game_points == pytest.approx(2 * here.win + here.skunk)


class Counted(Exception):
    pass


class Throws:
    def __init__(self, throw):
        self.discard, self.play = lambda view: throw, cribstats.make_player("expert").play


def play_one_deal(cards, throw, role, scores, rules, seed):
    """Player 0's chances of a win, of a skunk and of being skunked, and whether it pegged out."""
    random = Random(seed)
    rest = random.sample([card for card in range(52) if card not in cards], rules.dealt + 1)
    deck = [*rest[:-1], *cards, rest[-1]] if role == "dealer" else [*cards, *rest]
    after = []

    def watch(event):
        if event.deal == 2:
            after.extend(event.scores)
            raise Counted

    try:
        game = cribstats.play_game(
            [Throws(throw), cribstats.make_player("expert")],
            variant=rules.name,
            seed=seed,
            decks=[deck],
            first_dealer=int(role == "pone"),
            scores=scores,
            watch=watch,
        )
    except Counted:
        chances = board_for(rules).chances
        if role == "pone":
            return *chances[after[1], after[0]], 0
        win, skunked, skunk = chances[after[0], after[1]]
        return 1 - win, skunk, skunked, 0
    won = game.winner == 0
    return (
        won,
        game.skunks[1] > 0,
        game.skunks[0] > 0,
        won and game.events[-1].kind not in ("hand", "crib"),
    )


@pytest.mark.parametrize(
    ("variant", "role", "scores"),
    [
        ("standard", "dealer", (118, 113)),
        ("standard", "pone", (113, 117)),
        ("standard", "pone", (114, 87)),
        ("standard", "dealer", (86, 111)),
        ("standard", "dealer", (70, 75)),
        ("five-card", "pone", (56, 55)),
    ],
)
def test_chances_agree_with_the_engine(variant, role, scores):
    rules = VARIANTS[variant]
    cards = parse_cards("2C 5C 6C JC 9D QD").cards[: rules.dealt]
    analysis = cribstats.analyse(cards, role, score=scores, variant=variant)
    best, ranking = analysis.best, analysis._rankings[0]
    pegs_out = pegging_out_chance(ranking.appraisal, ranking.order[0], Position(*scores))
    throw = parse_cards(best.discard).cards
    results = np.array(
        [play_one_deal(cards, throw, role, scores, rules, seed) for seed in range(4000)], float
    )
    error = 3.5 * results.std(axis=0) / len(results) ** 0.5 + 0.003
    assert (
        abs(results.mean(axis=0) - (best.win, best.skunk, best.skunked, pegs_out)) < error
    ).all()


def test_peg_and_discard_agree_on_the_chance():
    best = cribstats.analyse(HAND, "pone", score=(100, 100)).best
    lead = cribstats.peg(hand=best.keep, role="pone", seen=best.discard, score=(100, 100)).advice[0]
    assert lead.win == pytest.approx(best.win, abs=0.015)


def test_the_map_is_discard_at_every_score():
    frame = cribstats.board_map("2C 5D 6H 8S QD", "dealer", variant="five-card")
    assert (
        list(frame) == ["own_score", "opponent_score", "discard", "win", "gain"]
        and len(frame) == 61**2
    )
    for row in frame.iloc[[0, 1900, 3470, 3655, 3720]].itertuples():
        analysis = cribstats.analyse(
            "2C 5D 6H 8S QD", "dealer", variant="five-card", score=row[1:3]
        )
        gain = analysis.option(frame.attrs["for_points"]).loss
        assert (row.discard, row.win, row.gain) == (
            analysis.best.discard,
            pytest.approx(analysis.best.win),
            pytest.approx(gain, abs=1e-9),
        )
    assert cribstats.chart(frame).axes[0].get_xlabel() == "your score"


def test_the_champion_throws_for_the_game():
    view = cribstats.View("standard", "dealer", 1, (119, 113), parse_cards(HAND).cards, Random(0))
    throws = [cribstats.make_player(name).discard(view) for name in ("champion", "expert")]
    assert throws == [parse_cards("9C QD").cards, parse_cards("6H 9C").cards]
