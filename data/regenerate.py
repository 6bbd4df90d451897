"""Rewrites the tables and charts in this folder, or in the one named on the command line."""

import csv
import sys
from itertools import groupby
from pathlib import Path

import cribstats
from cribstats.cards import hand_text
from cribstats.cli.main import main
from cribstats.formats.play_notation import play_text
from cribstats.position import Position

COMMANDS = {
    "scores": "table scores",
    "crib-random": "table crib --opponent random",
    "crib-book": "table crib --opponent book",
    "crib-expert": "table crib",
    "keeps": "table keeps",
    "win": "table win",
    "leads": "table leads",
    "discard": "discard 5H 5S JD 6C 7C 9D --dealer",
}


def write_example_log(path, player="casual", games=3, rival="expert"):
    """The throws and plays of a built-in player, in some games against another."""
    with path.open("w", newline="") as stream:
        log = csv.writer(stream, lineterminator="\n")
        stream.write(
            f"# Made by simulation: the {player} player's games. No person played these.\n"
        )
        log.writerow(["game", "cards", "role", "discard", "score", "starter", "play", "after"])
        for number in range(1, games + 1):
            players = [cribstats.make_player(name) for name in (player, rival)]
            game = cribstats.play_game(players, seed=number)
            deals = groupby((event for event in game.events if event.deal), lambda e: e.deal)
            log.writerows([number, *example_row(list(events))] for _, events in deals)


def example_row(events):
    deal = events[0]
    role, hand = ("pone", deal.cards[:6]) if deal.player else ("dealer", deal.cards[6:12])
    throw = next(event.cards for event in events if event.kind == "throw" and event.player == 0)
    score, after = Position(*deal.scores).text(role), "{} to {}".format(*events[-1].scores)
    cut = hand_text(deal.cards[-1:])
    return hand_text(hand), role, hand_text(throw), score, cut, play_text(events), after


def regenerate(folder, charts=True):
    for name, line in COMMANDS.items():
        chart = ["--chart", str(folder / f"{name}.png")] * charts
        main([*line.split(), "-o", str(folder / f"{name}.csv"), *chart], standalone_mode=False)
    write_example_log(folder / "example-log.csv")


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
