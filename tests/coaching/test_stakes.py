"""Reviews, logs and games at stakes other than a win."""

import json
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

import cribstats
from cribstats.cards import NAMES

FOR_THE_SKUNK = "112-80* 2-3-7-8-J-Q (7-8) 9"


def test_a_throw_for_the_skunk_is_named_as_one(cli):
    by_wins, by_points = (
        cribstats.review(StringIO(FOR_THE_SKUNK), by=by).iloc[0] for by in (None, "game-points")
    )
    assert by_wins["kind"] == "playing for the skunk" and by_wins["by_loss"] < by_wins["win_loss"]
    assert pd.isna(by_points["kind"]) and (by_points["by_best"], by_points["by_loss"]) == ("7 8", 0)
    assert by_points["reason"].startswith("Throwing 7 8 gives up points, as they need 11 more")
    assert by_points[["win_best", "win_loss"]].equals(by_wins[["win_best", "win_loss"]])
    assert "Sound, with a skunk" in cli("review - --by game-points", stdin=FOR_THE_SKUNK).stdout
    assert "you give a skunk" in cribstats.review_page(StringIO(FOR_THE_SKUNK), by="net-games")


def test_walking_into_a_skunk_is_a_mistake_though_it_costs_no_wins():
    log = "84-112* 5-5-6-J-Q-K (5-J) 9\n88*-115 2-5-6-8-9-Q (6-Q) K: 7 2"
    deals, plays = (cribstats.review(StringIO(log), plays=each) for each in (False, True))
    for row in deals.iloc[0], plays.iloc[0]:
        assert row["kind"] == "risking a skunk" and row["win_loss"] < 5e-4 < row["by_loss"]


def test_each_row_is_graded_as_it_was_played_unless_told_otherwise(cli):
    row = "2-3-7-8-J-Q,7 8,112-80*"
    rows = ["expert,Game points", "Ann,me", "os:system,"]
    Path("log.csv").write_text(
        "\n".join(["cards,discard,score,opponent,by", *(f"{row},{r}" for r in rows)])
    )
    frame = cribstats.review("log.csv")
    wins = [
        cribstats.analyse("2-3-7-8-J-Q", score="112-80*", opponent=name).option("7 8").win
        for name in ("expert", "champion", "champion")
    ]
    assert frame["win"].tolist() == pytest.approx(wins)
    assert (frame["by_loss"] == 0).tolist() == [True, False, False]
    told = cribstats.review("log.csv", opponent="champion", by="win")
    assert told["by_loss"].nunique() == 1 and told["opponent"][1] == "Ann"
    assert "against expert and champion" in cli("review log.csv --chart review.png").stdout


def test_a_game_is_logged_with_its_opponent_and_stakes(cli):
    typed = "\n".join(["7 8", *NAMES * 4, "quit"])
    line = "play --score 112-80* --cards 2-3-7-8-J-Q --by net-games --seed 1 --log log.csv"
    assert "net games. Better: lay" in " ".join(cli(line, stdin=typed).stdout.split())
    assert pd.read_csv("log.csv").loc[0, ["opponent", "by"]].tolist() == ["stranger", "net-games"]
    assert "for net games" in cli("play --from log.csv --line 2", stdin="quit\n").stdout


def test_a_season_has_a_score_card(cli):
    ends = ["121 to 90", "121 to 91", "100 to 121", "60 to 121", ""]
    rows = [f"{game},2-3-7-8-J-Q,7 8,60-60*,{end}" for game, end in enumerate(ends, 1)]
    log = "\n".join(["game,cards,discard,score,after", *rows])
    report = json.loads(cli("review - --format json", stdin=log).stdout)
    card = {"games": 4, "won": 2, "game_points": 5, "spread": -21, "skunks": 1, "skunked": 1}
    assert report["score_card"] == card
    assert [game["game_points"] for game in report["games"]] == [3, 2, 0, 0, None]
    assert "5 game points, 2 wins and a spread of -21" in cli("review -", stdin=log).stdout
