"""A position played again, a coach who offers to take a mistake back, and drills kept apart."""

import csv
import html
import json
import re
import shlex
from io import StringIO
from pathlib import Path

import pytest

import cribstats

HEADER = "cards,role,discard,score,starter,variant,source,date,game,play,shown,after\n"
REAL = (
    "5H 5S 6C 7C 9D JD,pone,5H 5S,0-0*,AS,standard,play,2026-01-05,1,,,\n"
    "2S 3D 4D 5C 7S 8D,dealer,2S 8D,6*-14,9D,standard,play,2026-01-05,1,,,\n"
)
DRILL = "7D 8H 9H 9S JC KS,dealer,7D KS,98*-103,,standard,train,2026-01-06,,,,\n"
ANY_CARD = "".join(f"{rank}\nn\n" for rank in "A23456789TJQK")


def told(result):
    return " ".join(result.stdout.split())


def rows(name):
    with Path(name).open() as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def log(cli):
    Path("my games.csv").write_text(HEADER + REAL + DRILL)
    return "my games.csv"


def test_a_game_starts_from_a_score_with_given_cards(cli):
    result = cli("play --score 96*-104 --cards 5H,5S,JD,6C,7C,9D --log g.csv", stdin="9 J\n")
    assert "As dealer (your crib) at 96*-104 you hold 5H 5S 6C 7C 9D JD." in told(result)
    assert [(row["source"], row["game"]) for row in rows("g.csv")] == [("replay", "")]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_line_of_a_log_is_played_with_its_cards_and_starter(cli, log, seed):
    text = told(cli(f"play --line 3 --seed {seed} --from", log, stdin="7 8\n"))
    assert "at 6*-14 you hold 2S 3D 4D 5C 7S 8D" in text
    assert "The starter is 9D." in text


def test_the_rows_of_a_review_keep_the_lines_of_the_log(cli):
    Path("spaced.csv").write_text(HEADER + "\n\n" + REAL)
    cli("review spaced.csv -o review.csv")
    assert "you hold 2S 3D 4D 5C 7S 8D" in told(cli("play --from review.csv --line 5"))


def test_ranks_alone_are_given_suits(cli):
    Path("notes.txt").write_text("60-66* kept 4-5-6-J tossed 9-K cut 5\n")
    text = told(cli("play --from notes.txt --line 1", stdin="9 K\n"))
    assert re.search(r"hold 4. 5. 6. 9. J. K.\..*The starter is 5", text)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--from bad.csv --line 9", "no deal on line 9"),
        ("--from bad.csv --line 4", "Line 4"),
        ("--line 3", "--from and --line together"),
        ("--from bad.csv --line 2 --score 1-2*", "Leave them out"),
        ("--cards A-2-3-4-5-6", "Whose crib"),
    ],
)
def test_a_start_that_cannot_be_made_names_its_cause(cli, words, cause):
    Path("bad.csv").write_text(HEADER + REAL + DRILL.replace("7D KS", "7D 2C"))
    assert cause in cli(f"play {words}", status=2).stderr


def test_a_throw_is_taken_back_and_the_log_keeps_the_first(cli, log):
    result = cli("play --coach --line 3 --log g.csv --from", log, stdin="2 8\ny\n7 8\n" + ANY_CARD)
    assert "That costs" in told(result)
    assert "You hold 2S 3D 4D 5C." in told(result)
    assert (rows("g.csv")[0]["discard"], rows("g.csv")[0]["play"]) == ("2S 8D", "")
    assert cribstats.review("g.csv")["best"][0] == "7S 8D"


def test_the_starter_is_not_logged_or_counted_until_it_is_cut(cli, log):
    start = "play --coach --line 3 --from"
    cli(start, log, "--log", "quit.csv", stdin="2 8\nquit\n")
    assert rows("quit.csv")[0]["starter"] == "" and "luck" not in cribstats.review("quit.csv")
    cli(start, log, "--log", "on.csv", stdin="2 8\ny\n7 8\nquit\n")
    assert rows("on.csv")[0]["starter"] == rows(log)[1]["starter"] != ""


def test_a_mistake_may_stand_and_a_good_throw_gets_no_warning(cli, log):
    assert "hold 3D 4D 5C 7S." in told(cli("play --coach --line 3 --from", log, stdin="2 8\nn\n"))
    assert "Take it back" not in told(cli("play --coach --line 3 --from", log, stdin="7 8\n"))


@pytest.mark.parametrize("then", ["y\nQ\n" + ANY_CARD, "quit\n"], ids=["taken back", "quit"])
def test_the_log_keeps_a_card_that_was_warned_of(cli, then):
    start = "play --coach-above 0 --score 20-20* --cards 5H,TS,JD,QC,2C,8D --seed 3 --log g.csv"
    assert "Take it back?" in told(cli(start, stdin="2 8\n5\n" + then))
    assert rows("g.csv")[0]["play"] == "5H ..."
    assert cribstats.review("g.csv", plays=True)["card"][0] == "5H"


def test_drills_are_kept_apart_in_every_summary(cli, log):
    Path("real.csv").write_text(HEADER + REAL)
    mixed, real = (json.loads(cli("review --format json", f).stdout) for f in (log, "real.csv"))
    for key in ("summary", "rates", "mistakes", "habits", "games"):
        assert mixed[key] == real[key]
    assert (len(mixed["decisions"]), mixed["drills"]["deals"]) == (3, 1)
    assert "2 throws" in told(cli("review", log))
    assert "Kept apart: 1 drill" in told(cli("review", log))
    groups = cribstats.review(log, group="role")
    assert list(groups["role"]) == ["pone", "dealer", "dealer (drills)"]
    assert "Review of 2 deals" in cribstats.chart(cribstats.review(log)).get_suptitle()


def test_drills_alone_are_no_games(cli):
    Path("drills.csv").write_text(HEADER + DRILL * 2)
    assert json.loads(cli("review drills.csv --format json").stdout)["games"] == []
    assert cribstats.review_page("drills.csv").count('<article class="deal"') == 2


def test_a_logged_card_drill_is_graded_on_that_card_alone(cli):
    answers = "\n".join("A23456789TJQK" * 4)
    drilled = cli("train --pegging --endgames --seed 2 --hands 4 --log d.csv", stdin=answers)
    report = json.loads(cli("review d.csv --format json").stdout)
    (rate,) = report["rates"]
    assert (rate["part"], rate["decisions"]) == ("card", 4)
    assert f"4 cards, with {rate['mistakes']} mistake" in told(drilled)
    printed = float(re.search(r"choices cost ([\d.]+)% in", told(drilled))[1])
    assert printed == pytest.approx(400 * rate["mean_loss"], abs=0.4)  # four rounded differences


def test_the_costliest_mistake_comes_back_first_even_from_a_drill(cli, log):
    assert "you hold 7D 8H 9H 9S JC KS" in told(cli("train --hands 1 --from", log))


@pytest.mark.parametrize("as_file", [True, False])
def test_each_mistake_on_the_page_gives_a_command_that_plays_it(cli, log, as_file):
    with Path(log).open() as stream:
        page = cribstats.review_page(log if as_file else stream)
    commands = {html.unescape(found) for found in re.findall("<code>cribstats (.*?)</code>", page)}
    hands = {re.search(r"hold (.*?)\.", cli("", *shlex.split(c)).stdout)[1] for c in commands}
    assert hands == {row["cards"] for row in rows(log)}


def test_a_season_opens_with_its_trend_habits_and_games(cli):
    games = [REAL.replace(",1,,,", f",{number},,,") for number in range(1, 26)]
    Path("season.csv").write_text(HEADER + "".join(games))
    page = cribstats.review_page("season.csv")
    assert re.findall("<h2.*?>(.*?)</h2>", page)[:3] == [
        "The costliest mistakes",
        "Trends",
        "Habits",
    ]
    assert "Game 1, 2026-01-05, and the next 2" in page and "whether you are improving" in page
    links = re.findall(r'href="#(game-\d+)"', page)
    assert len(links) == 25
    assert all(f'id="{link}"' in page for link in links)


TURN = "114-118* 5S 6H 7C 7S (2C KD) 8D: 6H 4C 5S (15-5) 3D (18-4)\n"


def test_a_mistake_with_a_card_is_played_again_at_that_very_turn(cli):
    Path("a.txt").write_text(TURN)
    found = re.findall("<code>cribstats (.*?)</code>", cribstats.review_page("a.txt"))
    (command,) = {each for each in found if "--card 3" in each}
    text = told(cli(command, stdin="hint\n5\n"))
    assert "Count 10. You hold 5S 7C 7S. Lay: hint Lay 7C" in text
    assert cribstats.review("a.txt", plays=True)["reason"].iloc[-1] in text
    assert "Yours are cards 1, 3." in cli(command.replace("card 3", "card 2"), status=2).stderr


def test_with_no_file_to_name_that_turn_is_shown(cli):
    found = re.findall("<code>cribstats (.*?)</code>", cribstats.review_page(StringIO(TURN)))
    (command,) = {html.unescape(each) for each in found if "6H 4C" in each}
    assert "Lay 7C rather than 5S" in told(cli("", *shlex.split(command)))


@pytest.mark.parametrize(
    ("options", "stops"), [("--coach", False), ("--coach-above 0.1", True), ("", False)]
)
def test_the_coach_stops_only_above_its_threshold(cli, options, stops):
    cards = "AH,2C,7D,9S,JH,QH"
    second = next(one for one in cribstats.analyse(cards, score="0-0*").options if one.loss > 0.002)
    assert second.loss < 0.007
    result = cli(f"play --pone --cards {cards} {options}", stdin=f"{second.discard}\n")
    assert ("Take it back?" in result.stdout) == stops


@pytest.mark.parametrize("names", [("1", "\uff11"), ("Caf\u00e9", "Cafe\u0301")])
def test_a_games_name_is_the_same_however_it_is_typed(names):
    rows = "5H 5S JD 6C 7C 9D,5H JD,0*-0,{}\n2H 3S 8D 9C QC KD,2H 3S,14-9*,{}\n".format(*names)
    games = cribstats.review(StringIO("cards,discard,score,game\n" + rows), games=True)
    assert games["deals"].tolist() == [2]


def test_games_of_two_logs_are_told_apart_and_each_has_its_luck_and_skill(cli):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text(HEADER + REAL)
    page = cribstats.review_page(["a.csv", "b.csv"])
    assert all(f"<h2>Game 1 of {name}, 2026-01-05" in page for name in ("a.csv", "b.csv"))
    assert "Game 1 of b.csv, 2026-01-05, deal 2</a>" in page and "Line " not in page
    games = cribstats.review(["a.csv", "b.csv"], games=True)
    deals = cribstats.review("a.csv")
    assert games["file"].tolist() == ["a.csv", "b.csv"]
    assert games["skill"].tolist() == pytest.approx([-deals["win_loss"].sum()] * 2)
    assert (games["start"] + games["luck"] + games["skill"]).tolist() == pytest.approx(games["end"])
    assert "luck" in cli("review a.csv --games").stdout
