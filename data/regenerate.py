"""Rewrites the tables and charts in this folder, or in the one named on the command line."""

import csv
import sys
from pathlib import Path

import cribstats
from cribstats.cards import card_text
from cribstats.cli.main import main

COMMANDS = {
    "scores": "table scores",
    "crib-random": "table crib --opponent random",
    "crib-book": "table crib --opponent book",
    "crib-expert": "table crib",
    "keeps": "table keeps",
    "win": "table win",
    "discard": "discard 5H 5S JD 6C 7C 9D --dealer",
}


def write_example_log(path):
    """The discards of `casual` in three games against `expert`."""
    with path.open("w", newline="") as stream:
        log = csv.writer(stream, lineterminator="\n")
        stream.write(
            "# Made by simulation: the casual player's discards. No person played these.\n"
        )
        log.writerow(["game", "cards", "role", "discard", "score", "starter"])
        for number in (1, 2, 3):
            players = [cribstats.make_player(name) for name in ("casual", "expert")]
            events = cribstats.play_game(players, seed=number).events
            deals = [event for event in events if event.kind == "deal"]
            throws = [event for event in events if event.kind == "throw" and event.player == 0]
            for deal, throw in zip(deals, throws, strict=True):
                role, hand = (
                    ("pone", deal.cards[:6]) if deal.player else ("dealer", deal.cards[6:12])
                )
                score = ("{}-{}*" if deal.player else "{}*-{}").format(*deal.scores)
                cut = card_text(deal.cards[-1:])
                log.writerow([number, card_text(hand), role, card_text(throw.cards), score, cut])


def regenerate(folder, charts=True):
    for name, line in COMMANDS.items():
        chart = ["--chart", str(folder / f"{name}.png")] * charts
        main([*line.split(), "-o", str(folder / f"{name}.csv"), *chart], standalone_mode=False)
    write_example_log(folder / "example-log.csv")


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
