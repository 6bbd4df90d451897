"""What an analyst brings: frames, numpy's types, players of their own, and doubts to play out."""

import io
import pickle
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest

import cribstats
from cribstats.game.own_opponent import PLAYED_DEALS as WATCHED_DEALS
from cribstats.notation import parse_cards
from cribstats.scoring.tables import show_scores

HAND, OTHER = "5H 5S JD 6C 7C 9D", "A-2-7-9-J-Q"
DEALS = pd.DataFrame(
    {
        "Hand": [HAND, OTHER, HAND],
        "role": ["Dealer", "pone", "pone"],
        "discard": ["9D JD", "A 2", "5H 5S"],
        "my score": [96, None, 3],
        "their score": [104, None, 9],
        "night": pd.to_datetime(["2026-01-05"] * 3),
        "table": [4, 5, 6],
    },
    index=[30, 10, 20],
)


class Suity:
    """Never throws a five, and throws from its shortest suits: so suits matter to it."""

    def __init__(self):
        self.spared, self.asked = 4, 0

    def discard(self, view):
        self.asked += 1
        suits = [card % 4 for card in view.hand]
        order = sorted(
            view.hand, key=lambda c: (c // 4 == self.spared, suits.count(c % 4), -c // 4)
        )
        return order[: 2 if "player" not in view.variant else 1]

    def play(self, view):
        return view.legal[0]


class Cheat(Suity):
    def discard(self, view):
        return view.hand[:3]


@pytest.mark.parametrize("read", [cribstats.batch, cribstats.review])
def test_a_frame_reads_as_its_file_does(read):
    before = DEALS.copy()
    of_frame, of_file = read(DEALS), read(io.StringIO(DEALS.to_csv(index=False)))
    own = ["night", "table"]
    pd.testing.assert_frame_equal(of_frame.drop(columns=own), of_file.drop(columns=own))
    pd.testing.assert_frame_equal(of_frame[own], DEALS[own].reset_index(drop=True))
    pd.testing.assert_frame_equal(DEALS, before)


def test_frames_may_hold_lists_and_come_several_at_once():
    cards = list(parse_cards(HAND).cards)
    listed = pd.DataFrame({"cards": [cards], "discard": [["9D", "JD"]], "score": [(96, 104)]})
    assert cribstats.review(listed, "DEALER")["score"].tolist() == ["96*-104"]
    assert cribstats.review([DEALS, DEALS])["file"].tolist() == ["file 1"] * 3 + ["file 2"] * 3


def test_each_hand_may_have_its_own_role_and_score():
    roles, scores = pd.Series(["pone", None, np.nan], [7, 8, 9]), [(96, 104), None, "110*-113"]
    frame = cribstats.analyse_many([HAND, OTHER, OTHER], role=roles, score=scores)
    asked = [(HAND, "pone", (96, 104)), (OTHER, "dealer", None), (OTHER, "pone", None)]
    asked.append((OTHER, "dealer", "110-113"))
    bests = [cribstats.analyse(cards, role, score=score).best for cards, role, score in asked]
    assert frame["line"].tolist() == [1, 2, 2, 3]
    assert frame["discard"].tolist() == [best.discard for best in bests]
    assert frame["win"].fillna(0).tolist() == pytest.approx([best.win or 0 for best in bests])
    for score in (np.array([96, 104]), np.array([[96, 104]] * 2), "96-104"):
        same = cribstats.analyse_many([HAND, OTHER], "pone", score=score)
        assert same["score"].tolist() == ["96-104*"] * 2


def test_numpys_types_and_any_letter_case():
    cards, one = pd.Series(parse_cards(HAND).cards), np.int64(1)
    analysis = cribstats.analyse(
        cards, "Pone", opponent="BOOK", variant="Standard", score=pd.Series([9, 4]), by="Win"
    )
    assert analysis.options == cribstats.analyse(HAND, opponent="book", score="9-4*").options
    assert cribstats.table("Scores").attrs["table"] == "scores"
    plain = cribstats.play_game(["book", Suity()], seed=1, scores=[100, 90], first_dealer=1)
    game = cribstats.play_game(
        ("Book", Suity), seed=one, scores=np.array([100, 90]), first_dealer=one
    )
    assert game == plain and type(game.first_dealer) is int
    match = cribstats.simulate(np.array(["Casual", "random"]), games=2 * one, seed=one)
    assert match == cribstats.simulate(["casual", "random"], games=2, seed=1)
    own = cribstats.simulate([Suity, cribstats.make_player("book")], games=4, seed=1, workers=2)
    assert (
        own.per_deal == cribstats.simulate([f"{__name__}:Suity", "book"], games=4, seed=1).per_deal
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cribstats.analyse(HAND, opponent=3), "Unknown opponent"),
        (lambda: cribstats.analyse(HAND, opponent="nowhere:Nobody"), "Cannot make"),
        (lambda: cribstats.analyse(HAND, opponent=Cheat()), "Cheat threw"),
        (lambda: cribstats.analyse(HAND, ["pone"]), "Unknown role"),
        (lambda: cribstats.analyse(HAND, by="win"), 'score="96'),
        (lambda: cribstats.analyse("5H 5S JD 6C 7C"), 'variant="three-player" or'),
        (lambda: cribstats.analyse(np.array(5)), "text or a list"),
        (
            lambda: cribstats.analyse_many([HAND], role=["pone"] * 2),
            "for each of the 1, or one for all",
        ),
        (lambda: cribstats.analyse_many([HAND] * 2, score=["1-2", "x"]), "Hand 2: Cannot read"),
        (lambda: cribstats.analyse_many([HAND], score=[None], by="win"), "needs a score"),
        (lambda: cribstats.analyse_many([HAND], progress="yes"), "progress="),
        (lambda: cribstats.batch(None), "a path, an open file or a DataFrame"),
        (lambda: cribstats.batch(pd.DataFrame({"a": [HAND]})), "no column of cards"),
        (lambda: cribstats.review(DEALS.drop(columns="role")), 'role="dealer" or "pone"'),
        (lambda: cribstats.review(DEALS, group=["table"]), "one column"),
        (lambda: cribstats.peg(None), "text or a list"),
        (lambda: cribstats.peg("5").explain(), "hand="),
        (lambda: cribstats.play_game(["book", None]), "no method"),
        (lambda: cribstats.play_game("book"), "as a list"),
        (lambda: cribstats.play_game(["book"] * 2, seed=[1]), "A seed"),
        (lambda: cribstats.simulate(["book"] * 2, games="9"), "whole number"),
        (lambda: cribstats.simulate(["book"] * 2, cards=HAND), "Whose crib"),
        (lambda: cribstats.simulate(["book"] * 2, discard="5H 5S"), "cards="),
        (lambda: cribstats.table("win", opponent="book"), "two players who are alike"),
    ],
)
def test_anything_else_is_an_input_error_that_names_no_flag(call, message):
    with pytest.raises(cribstats.InputError, match=message) as error:
        call()
    assert "--" not in str(error.value)


@pytest.mark.parametrize(
    "work",
    [
        lambda **told: cribstats.analyse_many([HAND] * 3, **told),
        lambda **told: cribstats.batch(DEALS, **told),
        lambda **told: cribstats.review(DEALS, **told),
        lambda **told: cribstats.simulate(["book"] * 2, games=3, **told),
    ],
)
def test_long_work_reports_its_progress(work):
    steps = []
    work(progress=lambda done, total: steps.append(done))
    assert steps[-1] == 3
    work(progress=True)


@pytest.mark.parametrize("role", ["dealer", "pone"])
@pytest.mark.slow
def test_an_own_opponent_agrees_with_deals_of_real_cards(role):
    player, random = Suity(), np.random.default_rng(0)
    analysis = cribstats.analyse(HAND, role, opponent=Suity)
    rest = np.setdiff1d(range(52), parse_cards(HAND).cards)
    packs = random.permuted(np.tile(rest, (40_000, 1)), axis=1)
    view = cribstats.View("standard", "pone", 0, (0, 0), (), Random(0))
    theirs = [player.discard(view._replace(hand=sorted(pack))) for pack in packs[:, :6].tolist()]
    for option in analysis.options[::3]:
        mine = np.tile(parse_cards(option.discard).cards, (len(packs), 1))
        cribs = show_scores(np.sort(np.hstack([mine, theirs])), packs[:, -1], crib=True)
        assert option.crib == pytest.approx(cribs.mean(), abs=0.06)  # 3.5 standard errors
    assert abs(analysis.best.crib - cribstats.analyse(HAND, role).best.crib) > 0.15


def test_an_own_opponent_is_tabulated_once_until_it_is_changed():
    player, steps = Suity(), []
    asked = {"variant": "five-card", "opponent": player}
    first = cribstats.analyse(HAND[3:], "pone", progress=lambda *step: steps.append(step), **asked)
    times = player.asked
    assert steps[-1] == (times - WATCHED_DEALS, times - WATCHED_DEALS)
    many = cribstats.analyse_many([HAND[3:]], "pone", **asked)
    crib = cribstats.table("crib", **asked)
    assert player.asked == times and many["crib"][0] == pytest.approx(first.best.crib)
    assert "50,000 deals" in crib.attrs["sampling"] and crib.attrs["basis"] == "sampled"
    player.spared = 12
    assert cribstats.analyse(HAND[3:], "pone", **asked).best.crib != first.best.crib


@pytest.mark.slow
def test_an_own_opponent_who_plays_as_a_built_in_one_gets_its_pegging_and_its_odds():
    own, named = (
        {"variant": "five-card", "opponent": each}
        for each in (cribstats.make_player("casual"), "casual")
    )
    for role in ("dealer", "pone"):
        best = cribstats.analyse(HAND[3:], role, **named).best
        pegging = cribstats.analyse(HAND[3:], role, **own).option(best.discard).pegging
        assert pegging == pytest.approx(best.pegging, abs=0.03)
    odds = cribstats.odds("10*-10", **named).win
    assert cribstats.odds("10*-10", **own).win == pytest.approx(odds, abs=0.015)


def test_an_own_opponent_on_the_command_line(cli):
    Path("in.csv").write_text(f"cards,discard,score\n{HAND},9D JD,96*-104\n")
    for line in (f"discard {HAND}", "review in.csv", "batch in.csv", "peg 4 --hand 5,6,7,8"):
        result = cli(f"{line} --opponent {__name__}:Suity")
        assert "Its throws are sampled" in result.stderr and result.stdout
    assert "throws are sampled" in cribstats.review_page("in.csv", opponent=f"{__name__}:Suity")
    assert "Cannot make" in cli(f"discard {HAND} --opponent {__name__}:Nobody", status=2).stderr


@pytest.mark.parametrize(("score", "throw"), [("119*-113", "6 9"), ("112-116*", "2 Q")])
@pytest.mark.slow
def test_a_rollout_bears_out_the_forecast(score, throw):
    cards, rows = "2-5-6-8-9-Q", []
    asked = {"score": score, "cards": cards, "discard": throw, "games": 3000, "seed": 1}
    result = cribstats.simulate(["expert"] * 2, on_deal=rows.append, **asked)
    low, high = result.players[0].win_rate_interval
    assert low < cribstats.analyse(cards, score=score, opponent="expert").option(throw).win < high
    firsts = {(row["dealer_score"], row["pone_score"]) for row in rows if row["deal"] == 1}
    assert firsts == {(119, 113) if score[3] == "*" else (116, 112)}


def test_a_rollout_deals_the_hand_and_forces_only_the_first_throw(cli):
    Path("watchful.py").write_text(
        "from cribstats import make_player\nseen = []\n"
        "class Watchful(type(make_player('book'))):\n"
        "    def play(self, view):\n"
        "        seen.append((view.role, view.thrown))\n"
        "        return view.legal[0]\n"
    )
    line = "simulate watchful:Watchful book --games 2 --workers 1 --pone --discard 5H,5S --cards"
    assert "as pone holding 5H 5S 6C 7C 9D JD" in " ".join(cli(line, HAND).stdout.split())
    seen = list(dict.fromkeys(__import__("watchful").seen))
    assert seen[0] == ("pone", parse_cards("5H 5S").cards) and len(seen) > 8


@pytest.mark.parametrize("more", ["", "--pone", "--score 111-119*"])
def test_an_explanation_prints_as_the_command_does(cli, more):
    role, score = "pone" if more else None, more[8:] or None
    why = cribstats.analyse(HAND, role, score=score).explain()
    assert cli(f"discard {HAND} --explain {more}").stdout.endswith(f"\n\n{why}\n")
    assert "<li>" in why._repr_html_() and "<table" in why._repr_html_()
    if more == "--pone":
        assert sum(why.gains.values()) == pytest.approx(why.runner_up.loss)
        assert pd.DataFrame(why.cuts)["cards"].sum() == 46


def test_the_play_is_explained_too(cli):
    result = pickle.loads(pickle.dumps(cribstats.peg("K", hand="3 5 7 9", role="dealer")))
    assert cli("peg K --hand 3,5,7,9 --dealer --explain").stdout == f"{result.explain()}\n"
    assert result.explain().advice[0].replies and result.advice[0].replies is None
