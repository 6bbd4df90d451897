"""Works out, from one row of a log, how the deal left the game."""

from collections.abc import Iterator

from cribstats.cards import JACK
from cribstats.formats.reading.entries import Entry
from cribstats.notation import Written, as_hand, as_written, read_cards
from cribstats.position import Position, by_seat
from cribstats.rules import HEELS
from cribstats.scoring.show import itemise


def position_at_lead(entry: Entry) -> Position | None:
    """The score with his heels."""
    if entry.position is None or not entry.starter or entry.starter[0] != JACK:
        return entry.position
    return entry.position.after(*by_seat(0, HEELS, entry.role or "pone"))


def outcome_of(entry: Entry) -> float | None:
    """1 if I won the game in this deal and 0 if I lost it. None if it went on, or may have."""
    if entry.won is not None:
        return float(entry.won)
    position = position_at_lead(entry)
    if position is None:
        return None
    scores = list(position)
    for mine, least, most in [(True, 0, 0), (False, 0, 0), *_scoring(entry)]:
        scores[not mine] += least
        if scores[not mine] >= entry.rules.target:
            return float(mine)
        if scores[not mine] + most - least >= entry.rules.target:
            return None
    return None


def _scoring(entry: Entry) -> Iterator[tuple[bool, int, int]]:
    """In order, as far as it is known: whether I score, and the least and most that it can be."""
    if not entry.play or not entry.starter:  # without the starter, his heels is in doubt
        return
    for laid in entry.play.plays:
        yield laid.player == entry.role, laid.points, laid.points
    if not entry.play.state.play.over:
        return
    mine = [
        as_written(c, entry.hand.suited) for c in entry.hand.cards if c not in (entry.throw or ())
    ]
    cards = [p.card for p in entry.play.plays if p.player != entry.role and p.card != "go"]
    for is_mine, keep in by_seat((True, mine), (False, read_cards(cards)), entry.role or "pone"):
        yield is_mine, *_show(keep, entry.starter, entry.rules.kept)


def _show(keep: list[Written], starter: Written, kept: int) -> tuple[int, int]:
    """The least and the most. A flush that the suits do not show is taken not to be there."""
    cards = [*keep, starter]
    if len(keep) < kept:
        return 0, 29
    if all(suit is not None for _, suit in cards):
        return (itemise(as_hand(cards), crib=False).total,) * 2
    points = itemise(as_hand([(rank, None) for rank, _ in cards]), crib=False).total
    return points, points + any(rank == JACK for rank, _ in keep)
