"""A game as the site plays it: a record, and one move at a time."""

import re
from functools import cache
from io import StringIO
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import cribstats
from tests.web.asking import answered, asked

CHOSEN = {"opponent": "book", "variant": "standard", "by": "", "seed": "", "muggins": False}
CHOSEN |= {"name": "1", "date": "2027-01-02"}


@cache
def played(coach="", **chosen):
    """Every answer of a game of random choices, and what to type for the same in a terminal."""
    random, typed = Random(1), []
    answers = [answered("game.resume", answered("game.new_game", CHOSEN | chosen))]
    while (turn := answers[-1]["turn"])["kind"] != "over":
        move, frames = None, answers[-1]["frames"]
        if turn["kind"] == "throw":
            typed.append(move := " ".join(random.sample(frames[-1]["hand"], 2)))
        elif turn["kind"] == "lay":
            move = random.choice(turn["legal"])
            typed += [move] * (len(turn["legal"]) > 1)
        elif turn["kind"] == "claim":
            typed.append(move := random.choice(["0", "4", "29"]))
        elif turn["kind"] == "warned":
            move = random.choice(["back", turn["choice"]])
            typed.append("y" if move == "back" else "n")
        answers.append(answered("game.move", answers[-1]["record"], move, coach))
        typed += ["99"] * (answers[-1]["record"]["moves"][-1] == "99")
    return answers, typed


GAMES = [
    {"seed": "3"},
    {"seed": "4", "opponent": "expert", "muggins": True, "coach": "big", "variant": "five-card"},
]


@pytest.mark.parametrize("chosen", GAMES)
def test_the_terminal_plays_the_same_game_from_the_same_seed(cli, chosen):
    answers, typed = played(**chosen)
    command = answers[-1]["turn"]["seed"].partition("cribstats ")[2]
    flags = [f"--{name}" for name in ("muggins", "coach") if chosen.get(name)]
    screen = cli(f"{command} --log log.csv", *flags, stdin="\n".join(typed) + "\n").stdout
    assert answers[-1]["turn"]["prompt"] in screen
    log = pd.read_csv("log.csv", dtype=str, keep_default_na=False).drop(columns="game")
    assert log.assign(date="2027-01-02").to_dict("records") == answers[-1]["rows"]


@pytest.mark.parametrize("chosen", GAMES)
def test_a_record_resumes_just_where_it_was_left(chosen):
    for answer in played(**chosen)[0][::5]:
        assert answered("game.resume", answer["record"]) == answer


def test_no_card_of_theirs_is_shown_before_it_is_laid():
    for answer in played(seed="3")[0]:
        if answer["turn"]["kind"] == "lay":
            (frame,), row = answer["frames"], answer["rows"][-1]
            known = f"{row['cards']} {row['starter']} {row['play']}".split()
            assert set(re.findall(r"\b[2-9TJQKA][CDHS]\b", str(frame))) <= set(known)
            theirs = [card for card in row["play"].split() if card not in f"go {row['cards']}"]
            assert frame["theirs"] == 4 - len(theirs)


def test_each_hand_is_counted_by_itself_and_the_pegs_follow():
    frames = [frame for answer in played(seed="3")[0] for frame in answer["frames"]]
    shows = [at for at, frame in enumerate(frames) if frame["heading"].endswith(("hand", "crib"))]
    assert len(shows) > 15
    for at in shows[:-1]:
        cards = [card["card"] for card in frames[at]["table"]]
        crib, side = frames[at]["heading"].endswith("crib"), "Book" in frames[at]["heading"]
        points = cribstats.score(cards, frames[at]["starter"], crib=crib).total
        before, after = (frames[n]["sides"][side]["pegs"] for n in (at - 1, at))
        assert after == ([before[1], before[1] + points] if points else before)


@pytest.mark.parametrize(
    "damage", [{"moves": ["shuffle", "5H"]}, {"moves": None}, {"opponent": "os:abort"}, {"by": 3}]
)
def test_a_record_that_cannot_be_played_is_not_resumed(damage):
    assert answered("game.resume", answered("game.new_game", CHOSEN) | damage) is None


def test_a_bad_seed_is_refused():
    assert "whole number" in asked("game.new_game", CHOSEN | {"seed": "1e9"})["error"]


def test_the_hint_is_what_a_review_calls_best():
    for answer in played(seed="3")[0][:40]:
        if answer["turn"]["kind"] in ("throw", "lay"):
            cards = answered("game.hint", answer["record"])["cards"]
            move = " ".join(cards if answer["turn"]["kind"] == "throw" else cards[:1])
            after = answered("game.move", answer["record"], move, "every")
            assert after["turn"]["kind"] != "warned"
            grades = answered("review.grades", after["rows"][-1])
            ranks = {card[0] for card in answer["turn"].get("legal", ["any", "throw"])}
            assert len(ranks) < 2 or grades[-1]["loss"] == 0


def test_the_review_is_the_command_lines_and_each_mistake_can_be_played_again(cli):
    rows = played(seed="3")[0][-1]["rows"]
    entries = [{"row": row | {"game": "a"}} for row in rows]
    Path("log.csv").write_text(answered("progress.log", entries))
    printed, review = (
        " ".join(cli("review log.csv").stdout.split()),
        answered("review.review", rows),
    )
    assert review["headline"] in printed and review["luck"] in printed
    assert len(review["worst"]) == 3
    for mistake in review["worst"]:
        assert mistake["cost"] in printed and mistake["reason"] in printed

    cards = cribstats.review("log.csv", plays=True).dropna(subset="kind")
    assert len(cards)
    for card in cards.itertuples():
        named = rows[card.line - 2] | {"played": card.laid}
        again = answered("practice.grade", named, card.card)
        assert card.card in answered("practice.drill", named)["legal"]
        assert card.reason == again["why"]
        drilled = cribstats.review(StringIO(answered("progress.log", [again["entry"]])), plays=True)
        assert drilled["by_loss"].tolist() == [card.by_loss]
