"""The review of one game, from its rows in the log."""

from functools import lru_cache

from cribstats.coaching.deal_review import ReviewedDeal, opponents_of, review_deal
from cribstats.coaching.review import Decision, decisions_in, review_of
from cribstats.formats.decision_log import Cells, cells_of, entry_of
from cribstats.render import review_words as words
from cribstats.render.html.graphs import game_graph
from cribstats.web.records import Record

_WORST = 3
_DEALS_REMEMBERED = 32  # more than any game has


def grades(row: Cells) -> list[Record]:
    """What each choice in a deal cost, for the page to keep with the row."""
    costs = [(one, words.printed_cost(one)) for one in decisions_in([reviewed(row)])]
    return [
        {"part": one.part, "measure": one.measure, "kind": one.kind}
        | {"loss": cost.lost, "for_skunks": cost.for_skunks}
        for one, cost in costs
    ]


def review(rows: list[Cells]) -> Record:
    """It is quick once `grades` has been asked for each row."""
    deals = [reviewed(row) for row in rows]
    deals = [d._replace(entry=d.entry._replace(line=n)) for n, d in enumerate(deals, 1)]
    found = review_of(deals, opponents_of([deal.entry for deal in deals]))
    game = found.games[0]
    graph = game_graph(game) if game.steps else None
    return {
        "headline": words.headline(found),
        "graph": graph and {
            "caption": "Your chance of winning through each deal. A dot marks a mistake.",
            "line": graph.line,
            "deals": graph.deals,
            "mistakes": [[mark.across, mark.down, mark.size] for mark in graph.mistakes],
        },
        "worst": list(map(_mistake, found.mistakes[:_WORST])),
        "luck": words.luck_and_skill([game]) if game.steps else "",
        "notes": words.not_graded(found, "deal"),
    }  # fmt: skip


def reviewed(row: Cells) -> ReviewedDeal:
    return _reviewed(tuple((name, cell) for name, cell in row.items() if name != "game"))


@lru_cache(_DEALS_REMEMBERED)
def _reviewed(cells: tuple[tuple[str, str], ...]) -> ReviewedDeal:
    return review_deal(entry_of(dict(cells)))


def _mistake(mistake: Decision) -> Record:
    """`again` is the address of the drill that sets the same choice."""
    entry, card = mistake.deal.entry, mistake.card
    row = cells_of(entry)
    again = {name: row[name] for name in ("cards", "role", "score", "opponent", "by", "variant")}
    if card:
        again |= {"discard": row["discard"], "starter": row["starter"], "played": card.laid}
    return {
        "heading": f"Deal {entry.line}: {words.situation(mistake)}",
        "cost": words.what_it_cost(mistake),
        "reason": words.reason(mistake),
        "again": again,
    }
