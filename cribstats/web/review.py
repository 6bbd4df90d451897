"""The review of one game, from its rows in the log."""

from functools import lru_cache

from cribstats.coaching.deal_review import Decision, ReviewedDeal, review_deal
from cribstats.coaching.review import Review
from cribstats.formats.decision_log import Cells, cells_of, entry_of
from cribstats.render import review as words
from cribstats.render.pictures import game_graph
from cribstats.web.records import Record

_WORST = 3
_DEALS_REMEMBERED = 32  # more than any game has


def grades(row: Cells) -> list[Record]:
    """Grades one logged deal, and returns each choice's cost and any bad habit. The page saves
    these with the row, so that the Progress screen need not grade it again."""
    return [
        {"part": grade.part, "measure": grade.measure, "kind": grade.habit}
        | {"loss": grade.cost.lost, "for_skunks": grade.cost.for_skunks}
        for _, grade, *_ in reviewed(row).decisions
    ]


def review(rows: list[Cells]) -> Record:
    """Returns what the site's review of one game shows, from its log rows: a headline, a graph, the
    worst mistakes, and luck and skill. It is quick if `grades` has cached each row's review."""
    found = Review([_on_line(reviewed(row), number) for number, row in enumerate(rows, 1)])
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
        "worst": [_mistake(one) for one in found.mistakes[:_WORST]],
        "luck": words.luck_and_skill([game]) if game.steps else "",
        "notes": words.not_graded(found, "deal"),
    }  # fmt: skip


def reviewed(row: Cells) -> ReviewedDeal:
    return _reviewed(tuple((name, cell) for name, cell in row.items() if name != "game"))


@lru_cache(_DEALS_REMEMBERED)
def _reviewed(cells: tuple[tuple[str, str], ...]) -> ReviewedDeal:
    return review_deal(entry_of(dict(cells)))


def _on_line(deal: ReviewedDeal, line: int) -> ReviewedDeal:
    """Returns a copy of a reviewed deal with `line` as its number in the game. Deals are graded and
    cached singly, before that number is known."""
    entry = deal.entry._replace(line=line)
    decisions = [decision._replace(entry=entry) for decision in deal.decisions]
    return deal._replace(entry=entry, decisions=decisions)


def _mistake(mistake: Decision) -> Record:
    """Returns one mistake for the site's review: its situation, cost and reason in words, and the
    URL parameters (`again`) of a drill that lets the player try the same choice again."""
    entry, card = mistake.entry, mistake.turn
    row = cells_of(entry)
    again = {name: row[name] for name in ("cards", "role", "score", "opponent", "by", "variant")}
    if card:
        again |= {"discard": row["discard"], "starter": row["starter"], "played": card.laid}
    return {
        "heading": f"Deal {entry.line}: {words.situation(mistake)}",
        "cost": words.what_it_cost(mistake),
        "reason": mistake.grade.reason,
        "again": again,
    }
