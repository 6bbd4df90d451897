"""Whatever else touches the log during a game, no deal is lost or spoilt."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import cribstats
from cribstats.formats.decision_log import DecisionLog, cells_of
from cribstats.formats.reading.entries import Entry
from cribstats.notation import parse_deal
from cribstats.position import Position
from cribstats.rules import STANDARD

HANDS = ["2C 3C 7D 8H JH QS", "AS 4D 5S 6C 9C KH", "3H 3S 6D TC JD KS"]


def throw_from(log, cards, source="play"):
    """Throws the lowest two as pone, and returns the first of the cards kept."""
    hand = parse_deal(cards, STANDARD)
    entry = Entry(0, STANDARD, hand, "pone", Position(5, 6), hand.cards[:2], source=source)
    log.entries = [*getattr(log, "entries", []), entry]
    log.put(len(log.entries) - 1, cells_of(entry))
    log.save()
    return cards.split()[2]


def note(log, play, after=()):
    log.put(len(log.entries) - 1, cells_of(log.entries[-1], play, (), after))
    log.save()


def table_in(path, **settings):
    return pd.read_csv(path, dtype=str, keep_default_na=False, **settings)


def with_a_column_first(table):
    return table.assign(note="Zoë; at home")[["note", *table]]


@pytest.mark.parametrize(
    ("edit", "settings"),
    [
        (with_a_column_first, {}),
        (lambda table: table.assign(note=""), {"lineterminator": "\r\n"}),
        (with_a_column_first, {"sep": ";", "encoding": "cp1252"}),
        (lambda table: table.assign(date="29/12/2026", game="1.0"), {"encoding": "utf-8-sig"}),
        (lambda table: table.iloc[::-1, ::-1], {"sep": "\t"}),
        (lambda table: table, {"quoting": 1}),
        (lambda table: table.drop(columns=["shown", "after"]), {}),
    ],
)
def test_a_spreadsheet_may_save_it_during_a_deal(tmp_path, edit, settings):
    log = DecisionLog(path := tmp_path / "log.csv")
    note(log, throw_from(log, HANDS[0]))
    lead = throw_from(log, HANDS[1])
    edited = edit(table_in(path))
    edited.to_csv(path, index=False, **settings)
    note(log, f"{lead} TD", after=(9, 20))

    reading = {name: settings[name] for name in ("sep", "encoding") if name in settings}
    table = table_in(path, **reading)
    own = edited.columns.difference(["play", "after"])
    assert table[own].equals(edited[own].reset_index(drop=True))
    deal = table.set_index("cards").loc[HANDS[1]]
    assert (deal["play"], deal["after"]) == ("5S TD", "9 to 20")
    assert len(cribstats.batch(path)) == 2


def test_what_a_stale_copy_saves_over_is_put_back(tmp_path):
    log = DecisionLog(path := tmp_path / "log.csv")
    lead = throw_from(log, HANDS[0])
    opened_early = with_a_column_first(table_in(path))
    note(log, lead)
    note(log, throw_from(log, HANDS[1]))
    opened_early.to_csv(path, index=False)
    throw_from(log, HANDS[2])
    assert table_in(path)[["note", "cards", "play"]].to_numpy().tolist() == [
        ["Zoë; at home", HANDS[0], "7D"],
        ["", HANDS[1], "5S"],
        ["", HANDS[2], ""],
    ]


def test_two_games_at_once_on_the_same_cards_stay_apart(tmp_path):
    logs = [DecisionLog(tmp_path / "log.csv") for _ in range(2)]
    for cards in HANDS[:2]:
        leads = [throw_from(log, cards) for log in logs]
        for log, lead, reply in zip(logs, leads, ("TD", "TH"), strict=True):
            note(log, f"{lead} {reply}")
    table = table_in(tmp_path / "log.csv")
    assert table["game"].tolist() == ["1", "1", "2", "2"]
    assert table["play"].tolist() == ["7D TD", "5S TD", "7D TH", "5S TH"]


def test_playing_a_position_again_leaves_the_earlier_try_alone(tmp_path):
    for reply in ("TD", "TH"):
        log = DecisionLog(tmp_path / "log.csv")
        note(log, f"{throw_from(log, HANDS[0], 'replay')} {reply}")
    assert table_in(tmp_path / "log.csv")["play"].tolist() == ["7D TD", "7D TH"]


def test_games_that_write_at_the_same_moment_lose_nothing(tmp_path):
    def play(log):
        for cards in HANDS:
            note(log, throw_from(log, cards))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, [DecisionLog(tmp_path / "log.csv") for _ in range(4)]))
    plays = table_in(tmp_path / "log.csv").groupby("game")["play"].agg(list)
    assert plays.to_dict() == {game: ["7D", "5S", "6D"] for game in "1234"}
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]
