"""Reviews of whole games."""

import io
import json
from itertools import groupby
from pathlib import Path

import pandas as pd
import pytest

import cribstats
from cribstats.cards import NAMES, hand_text
from cribstats.formats.play_notation import play_text
from cribstats.position import Position

HEADER = "game,cards,role,discard,score,starter,play"
# The dealer needs 3, and my hand is enough. After a 5, any 3, 5 or 7 may put them out.
BLUNDER = "114-118* 5S 6H 7C 7S (2C KD) 8D: 6H 4C 5S (15-5) 3D (18-4)"


class Advised:
    """Does just what cribstats advises."""

    def __init__(self, scored):
        self.scored = scored

    def setting(self, view):
        score = view.scores if self.scored else None
        return {"role": view.role, "score": score, "variant": view.variant}

    def discard(self, view):
        best = cribstats.analyse(view.hand, **self.setting(view)).best
        return [NAMES.index(name) for name in best.discard.split()]

    def play(self, view):
        keep = [*view.hand, *(card for seat, card in view.laid if seat == view.seat)]
        known = {"hand": keep, "seen": [view.starter, *view.thrown]} | self.setting(view)
        played = [card for _, card in view.laid]
        while not (advice := cribstats.peg(played, **known).advice):
            played.append("go")
        return NAMES.index(advice[0].card)


def rows_of(game, name, dealt, scored=True):
    for _, of_deal in groupby((e for e in game.events if e.deal), lambda event: event.deal):
        deal, *events = of_deal
        role, first = ("pone", 0) if deal.player else ("dealer", dealt)
        throw = next(e.cards for e in events if e.kind == "throw" and e.player == 0)
        score = Position(*deal.scores).text(role) * scored
        cards, cut = hand_text(deal.cards[first : first + dealt]), NAMES[deal.cards[-1]]
        yield f"{name},{cards},{role},{hand_text(throw)},{score},{cut},{play_text(events)}"


def five_card_log(player, seeds, scored=True):
    players = [player, cribstats.make_player("expert")]
    games = [cribstats.play_game(players, seed=seed, variant="five-card") for seed in seeds]
    rows = [row for n, game in enumerate(games, 1) for row in rows_of(game, n, 5, scored)]
    return "\n".join([HEADER, *rows]), games


def review_of(text, **setting):
    return cribstats.review(io.BytesIO(text.encode()), **setting)


@pytest.mark.parametrize("scored", [True, False])
@pytest.mark.slow
def test_a_log_of_the_advice_costs_nothing(cli, scored):
    text, _ = five_card_log(Advised(scored), [1, 2], scored)
    players = [Advised(scored), cribstats.make_player("expert")]
    last_street = cribstats.play_game(players, seed=4, scores=[92, 95])
    standard = "\n".join([HEADER, *rows_of(last_street, 1, 6, scored)])
    for log, variant in ((text, "five-card"), (standard, "standard")):
        frame = review_of(log, variant=variant)
        assert (frame[["by_loss", "play_by_loss", "play_loss"]] == 0).all().all()
        told = cli(f"review - --variant {variant}", stdin=log).stdout
        assert "Costliest" not in told
        assert ("cost 0.0% in" if scored else "cost 0.00 points") in " ".join(told.split())


def test_planted_errors_come_out_on_top_at_their_sizes(cli):
    sound = "60*-60 5H 5S 6C 7C (9D JD) KD"
    Path("log.txt").write_text(f"{sound}\n{BLUNDER}\n60-60* 6C 7C 9D JD (5H 5S) KD\n{sound}: 4")
    mistakes = json.loads(cli("review log.txt --format json").stdout)["mistakes"]
    known = {"hand": "5S 6H 7C 7S", "seen": "8D 2C KD", "score": "114-118*"}
    wins = {card.card: card.win for card in cribstats.peg("6H 4C", **known).advice}
    fives = cribstats.analyse("5H 5S 6C 7C 9D JD", score="60-60*").option("5H 5S").loss
    assert {(one["line"], one["choice"]): one["loss"] for one in mistakes[:2]} == pytest.approx(
        {(2, "5S"): wins["7C"] - wins["5S"], (3, "5H 5S"): fives},
        abs=0.001,  # for the weight of skunks
    )
    blunder = next(one for one in mistakes if one["choice"] == "5S")
    assert blunder["kind"] == "letting them peg out" and "lets them peg out" in blunder["reason"]


def test_a_sacrifice_is_not_called_a_fault_of_points():
    frame = review_of("119*-113 2-5-6-9 (8-Q)")
    assert frame["loss"][0] > 2 and frame["win_loss"][0] < 0.015
    assert pd.isna(frame["kind"][0]) or frame["kind"][0] == "keeping points when you must peg out"


def test_a_card_is_graded_only_by_what_was_known_then():
    deal = "100*-100 5H 5S 6C 7C (9D JD) KD: "
    plays = ["4H 6C", "4H 6C 5D 7C 8C", "4H 6C KH 5H"]
    first = [review_of(deal + play, plays=True).iloc[0].tolist() for play in plays]
    assert pd.DataFrame(first).nunique(dropna=False).max() == 1


def test_the_rows_of_the_plays_add_up_to_the_deals():
    text, _ = five_card_log(cribstats.make_player("random"), [3])
    deals, plays = (review_of(text, variant="five-card", plays=each) for each in (False, True))
    assert list(plays)[:7] == ["line", "score", "laid", "card", "best", "loss", "win_loss"]
    sums = plays.groupby("line")[["loss", "win_loss"]].sum().reindex(deals["line"], fill_value=0)
    assert sums.to_numpy() == pytest.approx(deals[["play_loss", "play_win_loss"]].to_numpy())
    assert sums["loss"].sum() > 0 and list(deals)[-3:] == ["play_by_loss", "game", "play"]


def test_luck_and_skill_add_up_to_the_result(cli):
    text, games = five_card_log(cribstats.make_player("casual"), range(6))
    lines = text.splitlines()
    ends = {str(n): "{} to {}".format(*game.scores) for n, game in enumerate(games, 1)}
    last = {line[0]: at for at, line in enumerate(lines)}
    after = [
        f"{line},{ends[line[0]] * (last[line[0]] == at)}" for at, line in enumerate(lines) if at
    ]
    known = "\n".join([f"{HEADER},after", *after])
    unnamed = "\n".join(line.partition(",")[2] for line in lines)
    for log in (known, unnamed):
        result = json.loads(cli("review - --variant five-card --format json", stdin=log).stdout)
        for told, game in zip(result["games"], games, strict=True):
            parts = [told[name] for name in ("start", "deal", "cut", "rest", "throws", "cards")]
            assert sum(parts) == pytest.approx(told["end"], abs=1e-8) and max(parts[-2:]) <= 0
            if log is known or told["result"]:
                assert (told["result"], told["end"]) == (("won", 1), ("lost", 0))[game.winner]
        lost = sum(row["win_loss"] + (row["play_win_loss"] or 0) for row in result["decisions"])
        assert -lost == pytest.approx(sum(g["throws"] + g["cards"] for g in result["games"]))


def test_a_built_in_players_own_log_has_its_own_rate(cli):
    text, _ = five_card_log(cribstats.make_player("book"), [1, 2], scored=False)
    result = json.loads(cli("review - --variant five-card --format json", stdin=text).stdout)
    throws, cards = result["rates"]
    assert cards["mean_loss"] == pytest.approx(cards["built_in"]["book"])
    assert throws["mean_loss"] == pytest.approx(throws["built_in"]["book"], abs=0.01)
    assert (
        throws["built_in"]["random"] > throws["built_in"]["casual"] > throws["built_in"]["expert"]
    )


def test_several_files_and_groups(cli):
    Path("a.csv").write_text(
        "cards,role,discard,Against\n555J79,pone,5 5,Ann\n555J79,pone,7 9,Bo\n"
    )
    Path("b.csv").write_text(
        "Against,cards,role,discard,note\nAnn,555J79,pone,7 9,x\nBo,5,pone,5,\n"
    )
    result = cli("review a.csv b.csv -o all.csv", status=2)
    assert "\nb.csv, line 3: " in result.stderr
    frame = pd.read_csv("all.csv")
    assert frame["file"].tolist() == ["a.csv", "a.csv", "b.csv"]
    with pytest.warns(UserWarning, match="1 bad row"):
        groups = cribstats.review(["a.csv", "b.csv"], group="against")
    assert groups[["against", "deals", "mistakes"]].to_numpy().tolist() == [
        ["Ann", 2, 1],
        ["Bo", 1, 0],
    ]
    assert groups["loss"][0] == pytest.approx(frame["loss"][0] / 2)
    assert "no column 'date'" in cli("review a.csv --group date", status=2).stderr
    assert "named twice" in cli("review a.csv a.csv", status=2).stderr


def test_with_more_players_it_says_what_is_not_graded(cli):
    told = cli("review - --variant three-player", stdin="5H 5S 6C 7C (JD) KD dealer: 4 9 5H").stdout
    assert "1 throw," in told and "not graded" in told


@pytest.mark.parametrize(
    ("play", "cause"),
    [("4 6 (11)", "6C makes a count of 10"), ("4 K", "K falls on your turn"), ("4 6 Z", "Unknown")],
)
def test_a_bad_play_is_a_bad_row(cli, play, cause):
    for text in (
        f"5H 5S 6C 7C (9D JD) KD dealer: {play}",
        f"cards,role,discard,play\n5H 5S 6C 7C 9D JD,dealer,9D JD,{play}",
    ):
        assert f"In the play: {cause}" in cli("review -", stdin=text, status=2).stderr


def test_a_play_column_of_remarks_still_passes_through():
    with pytest.warns(UserWarning, match="is not a play"):
        frame = review_of("cards,role,discard,play\n555J79,pone,7 9,went well\n")
    assert frame["play"].tolist() == ["went well"] and "play_loss" not in frame


def test_bars_in_a_plain_list_are_not_taken_for_columns():
    line = "96*-104 5H 5S 6C 7C (9D JD) KD: K 7 Q | 5 8 6 9 5"
    assert review_of(f"{line}\n{line}")["play_loss"].notna().sum() == 2
    assert review_of("6-7-9-J (3-Q): 5", role="pone")["starter"][0] == "5"


def test_a_game_that_was_pegged_out_is_not_joined_to_the_next(cli):
    Path("two.txt").write_text(
        "119*-120 kept 7-8-9-K threw 2-3, cut 4: 7 9 8\n120-120* kept 5-5-J-K threw 5-5, cut 2: 5 T"
    )
    assert "You won 0 of 2 games" in cli("review two.txt").stdout
