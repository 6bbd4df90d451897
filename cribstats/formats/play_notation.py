"""Reads the cards of a play, in the order that they were laid."""

import re
from typing import Any

from cribstats.notation import Cards, Written, read_cards


def read_moves(played: Cards) -> list[Written | None]:
    """The cards in order, with None for each go."""
    items = [played] if isinstance(played, str) else list(played)
    if not all(isinstance(item, str) for item in items):
        return [move for item in items for move in _read_item(item)]
    return _read_item(" ".join(map(str, items)))


def _read_item(item: Any) -> list[Written | None]:
    if not isinstance(item, str):
        return [*read_cards([item])]
    moves: list[Written | None] = []
    for part in re.split("go", item, flags=re.IGNORECASE):
        moves += [*read_cards(part), None]
    return moves[:-1]
