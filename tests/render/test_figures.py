"""Figures that are printed together add up as printed. These tests read only the printed text."""

import re
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

import cribstats
from cribstats.cards import hand_text

FIGURE = r"[<>+-]?\d+(?:\.\d+)?%?"
SIGNS = {"more in": 1, "less in": -1, "better": 1, "worse": -1, "less to": 1, "more to": -1}


def number(text):
    """What "<0.1%" and ">99.9%" round to, or else the figure itself."""
    return Decimal({"<": 0, ">": 100}.get(text[0], text.rstrip("%").replace("-", "-0", 1)))


def flat(text):
    return " ".join(str(text).split())


def table_rows(text):
    return [re.split(r"  +", row.strip()) for row in re.findall(r"(?m)^ *=?\d+  .*", text)]


def sum_of_gains(text):
    gains = re.findall(rf"(?:averages|puts|pegs|loses) ({FIGURE}) ({'|'.join(SIGNS)})", text)
    return sum(number(size) * SIGNS[way] for size, way in gains)


@pytest.mark.parametrize(
    ("role", "share", "dealt", "more"),
    [
        ("dealer", 1, 6, ""),
        ("pone", -1, 6, ""),
        ("pone", -1, 6, "--by net"),
        ("pone", Decimal("-0.5"), 5, "--variant three-player"),
    ],
)
def test_a_table_of_throws_and_its_explanation_add_up(cli, role, share, dealt, more):
    random = Random(1)
    for _ in range(4):
        cards = hand_text(random.sample(range(52), dealt))
        text = cli(f"discard {cards} --{role} --explain {more}").stdout
        rows, points = table_rows(text), {}
        for _, throw, _, hand, _, *figures in rows:
            hand, crib, net, pegging, total, loss = map(number, [hand, *figures])
            assert (hand + share * crib, net + pegging) == (net, total)
            points[throw] = {"hand": hand, "crib": crib, "loss": loss}
            place, figure = (6, net) if "net" in more else (8, total)
            assert number(rows[0][place]) - figure == loss
        why, other, margin = re.search(
            r"That (.*?) Throwing (.*?) instead costs (\S+)", flat(text)
        ).groups()
        assert number(margin) == points[other]["loss"]
        assert "net" in more or sum_of_gains(why) == number(margin)
        sources = re.findall(r"(?m)^.{0,7}(hand|crib)((?: +\d+\.\d\d){6})$", text)
        for throw, (part, cells) in zip([rows[0][1]] * 2 + [other] * 2, sources, strict=True):
            *parts, in_all = map(number, cells.split())
            assert sum(parts) == in_all == points[throw][part]
            assert min(parts) >= 0


@pytest.mark.parametrize("by", ["win", "game-points"])
def test_a_table_at_a_score_and_its_endings_add_up(cli, by):
    text = cli(f"discard 3H 4S 6D 6C 9D QS --score 104-101* --explain --by {by}").stdout
    rows = table_rows(text)
    for row in rows:
        assert number(row[3]) + number(row[4]) == number(row[5])
        assert number(rows[0][-2]) - number(row[-2]) == number(row[-1])
    endings = re.findall(rf"(?m)^((?:you|they|both) [a-z ,]+?)  +({FIGURE}) +({FIGURE})$", text)
    for column, row in enumerate(rows[:2], 1):
        wins = [each for each in endings if each[0].startswith("you") or "you win" in each[0]]
        assert sum(number(each[column]) for each in endings) == 100
        assert abs(sum(number(each[column]) for each in wins) - number(row[6])) <= Decimal("0.5")
    assert not any({*each[1:]} <= {"<1%", "0%"} for each in endings)


def test_two_keeps_are_compared_by_one_kind_of_average():
    compared = cribstats.analyse("5-6-7-7-8-Q", score="100-104*").explain("8-Q")
    best, other = (number(f"{one.hand:.2f}") for one in (compared.best, compared.other))
    assert re.findall(r"averages (\d+\.\d+)", flat(compared)) == [str(best - other)]


def test_a_review_adds_up_and_names_skunks_apart(cli):
    Path("notes.txt").write_text(
        "20-25* kept 2C 8D TS QH threw 5H 5S\n"
        "62*-96 kept 2D 7H 9S KC threw 5C 5D\n"
        "70-60* kept 3C 8D 9H KS threw 5D JH\n"
    )
    text = flat(cli("review notes.txt").stdout)
    cost = rf"cost ({FIGURE}) in winning chances(?:, plus ({FIGURE}) for skunks)?"
    mistakes = re.findall(rf"Throwing .*? {cost}", text)
    frame = cribstats.review("notes.txt").sort_values("by_loss", ascending=False)
    assert len(mistakes) == 3 and any(for_skunks for _, for_skunks in mistakes)
    for (lost, for_skunks), row in zip(mistakes, frame.itertuples(), strict=True):
        assert number(f"{row.win + row.win_loss:.1%}") - number(f"{row.win:.1%}") == number(lost)
        in_all = float(number(lost) + number(for_skunks or "0"))
        assert in_all == pytest.approx(100 * row.by_loss, abs=0.15)
    assert "A skunk weighs a hundredth of a win." in text

    lost, _ = re.search(f"Your choices {cost}", text).groups()
    games = int(re.search(r"over (\d) games", text)[1])
    mean = sum(number(mistake[0]) for mistake in mistakes) / games
    assert abs(number(lost) - mean) <= Decimal("0.05")
    figures = re.findall(r"[<>+-]?[\d.]+%", text[text.index("started at") :])
    start, luck, *by_luck, skill, throws, cards, end = map(number, figures)
    assert (start + luck + skill, sum(by_luck), throws + cards) == (end, luck, skill)
    assert -skill == number(lost)


def test_a_drill_costs_what_its_table_shows_and_its_summary_is_the_sum(cli):
    answers = "\n".join("A23456789TJQK" * 6)
    text = cli("train --pegging --seed 5 --hands 6", stdin=answers).stdout
    costs = []
    for drill in text.split("\nHand ")[1:]:
        values = [number(value) for value in re.findall(r"(?m)^\w\w +([+-]\d+\.\d\d)\b", drill)]
        if cost := re.search(rf"(?:That costs|better by(?: only)?) ({FIGURE}) points", flat(drill)):
            costs.append(number(cost[1]))
            assert costs[-1] in [values[0] - value for value in values]
    assert f"Your choices cost {sum(costs)} points." in flat(text)


def test_the_rows_of_a_batch_add_up_and_agree_with_discard(cli):
    hands = [cribstats.card_text(Random(seed).sample(range(52), 6)) for seed in range(20)]
    rows = cli("batch - --pone", stdin="\n".join(hands)).stdout.splitlines()[1:]
    for cards, row in zip(hands, rows, strict=True):
        hand, crib, net, pegging, total = map(number, row.split()[-5:])
        assert (hand - crib, net + pegging) == (net, total)
        best = cli(f"discard {cards} --pone --top 1").stdout
        assert re.search(rf" {hand} .* {crib} +{net} ", best)
