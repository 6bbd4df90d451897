"""`analyse_many`: the best discard from each of many deals, as a DataFrame."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from cribstats.analysis.bulk.deals import Deals, deals_of, number_deals, sort_cards
from cribstats.analysis.bulk.valuer import valuer_for
from cribstats.api.arguments import measure_for, opponent_from
from cribstats.cards import Hand
from cribstats.combinatorics import splits
from cribstats.errors import CardError
from cribstats.formats.card_texts import card_texts, shared_texts
from cribstats.models.opponents import Opponent
from cribstats.notation import Cards, parse_deal, wrong_deal_size
from cribstats.rules import DEFAULT_OPPONENT, Role, Rules, rules_for

if TYPE_CHECKING:
    import pandas as pd

POINT_COLUMNS = ("hand", "crib", "net", "pegging", "total")
_CHUNK = 8192  # small enough for the processor's cache


def analyse_many(
    hands: Iterable[Cards] | np.ndarray,
    role: str | None = None,
    *,
    opponent: str | Opponent = DEFAULT_OPPONENT,
    variant: str = "standard",
    by: str | None = None,
    every: bool = False,
) -> "pd.DataFrame":
    """A row for each hand and role, in input order, with the best discard (or `every` one).

    `hands` is texts, or an integer array with a row a hand. `line` counts them from 1. A bad
    hand raises CardError, which says which.
    """
    import pandas as pd

    rules = rules_for(variant)
    roles, rival = rules.roles_for(role), opponent_from(opponent, rules)
    by = measure_for(by, scored=False)
    deals = read_deals(hands, rules)
    each = len(roles) * (len(splits(rules.dealt, rules.thrown)[0]) if every else 1)
    size = len(deals.ranks)
    table = {"line": np.arange(1, size + 1).repeat(each)}
    for start in range(0, max(size, 1), _CHUNK):
        part = deals.part(slice(start, start + _CHUNK))
        for at, one in enumerate(roles):
            rows = discard_rows(part, rival, one, by, every)
            for name, cells in rows.items():
                if name not in table:
                    table[name] = np.empty(size * each, cells.dtype)
                shaped = table[name].reshape(size, len(roles), each // len(roles))
                shaped[start : start + _CHUNK, at] = cells
    return pd.DataFrame(table, copy=False)


def discard_rows(
    deals: Deals, opponent: Opponent, role: Role, by: str | None = None, every: bool = False
) -> dict[str, np.ndarray]:
    """The columns of `batch` but for `line`, each [deal, discard], best first."""
    rules = opponent.rules
    places, ranks, figures = valuer_for(opponent, role).rank(deals, by or "total", every)
    throws, keeps = splits(rules.dealt, rules.thrown)
    cards, suited = np.ascontiguousarray(deals.cards), deals.suited[:, None]
    first = np.arange(0, cards.size, rules.dealt)[:, None, None]
    return {
        "cards": card_texts(cards[:, None], suited),
        "role": np.full((1, 1), role, object),
        "rank": ranks,
        "discard": shared_texts(cards.take(first + throws.take(places, axis=0)), suited),
        "keep": shared_texts(cards.take(first + keeps.take(places, axis=0)), suited),
        **figures,
    }


def read_deals(hands: Iterable[Cards] | np.ndarray, rules: Rules) -> Deals:
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise CardError("Give a list of hands. For one hand, use analyse.")
    if hasattr(hands, "columns"):  # a DataFrame would yield the names of its columns
        hands = np.asarray(hands)
    if isinstance(hands, np.ndarray) and hands.dtype.kind in "iuf" and hands.size:
        if hands.ndim != 2 or hands.dtype.kind == "f":
            raise CardError(
                f"An array of hands must be integers of shape (n, {rules.dealt}), not "
                f"{hands.dtype} of shape {hands.shape}."
            )
        return _integer_deals(hands, rules)
    return deals_of([_parsed(cards, at, rules) for at, cards in enumerate(hands)], rules)


def _integer_deals(hands: np.ndarray, rules: Rules) -> Deals:
    if hands.shape[1] != rules.dealt:
        raise wrong_deal_size(hands.shape[1], rules)
    cards = sort_cards(hands)
    bad = (cards[:, 1:] == cards[:, :-1]).any(axis=1)
    if hands.min() < 0 or hands.max() > 51:
        bad |= ((hands < 0) | (hands > 51)).any(axis=1)
    if bad.any():
        _parsed(hands[bad.argmax()].tolist(), int(bad.argmax()), rules)
    return number_deals(cards, rules)


def _parsed(cards: Cards, at: int, rules: Rules) -> Hand:
    try:
        return parse_deal(cards, rules)
    except CardError as error:
        raise CardError(f"Hand {at + 1}: {error}") from None
