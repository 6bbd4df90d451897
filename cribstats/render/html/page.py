"""A review as a web page, which fetches nothing and runs nothing."""

import re
from collections.abc import Callable
from math import ceil

from markupsafe import Markup, escape

from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.coaching.games import ReviewedGame
from cribstats.coaching.review import MEASURES, Group, Review, decisions_in, rates_of
from cribstats.coaching.yardsticks import YARDSTICKS
from cribstats.formats.reading.hand_file import Fault
from cribstats.notation import card_name
from cribstats.render import review_words
from cribstats.render.html.graphs import bar_widths, game_graph, trend_bars
from cribstats.render.html.templates import templates
from cribstats.render.terminal import CARD_PATTERN, SUIT_SYMBOLS
from cribstats.words import counted, percent

_MOST_STRETCHES = 10
_TOLD = (
    "game",
    "play",
    "shown",
    "after",
    "source",
    "by",
)  # a log's own columns, which are no remarks


def page_of(
    review: Review, own_cells: Callable[[ReviewedDeal], dict[str, str]],
    replay_command: Callable[[ReviewedDeal], str | None], group: str | None,
    groups: list[Group], sampling: str, top: int, faults: list[Fault], doubts: list[str],
) -> str:  # fmt: skip
    """`own_cells` gives the user's own columns of a deal, and `group` is the one to sum up by.
    `faults` and `doubts` are what the reader said of all that it left out."""
    environment = templates()
    environment.filters |= {"cards": _with_suit_symbols, "percent": percent, "name": card_name}
    environment.globals["counted"] = counted
    drills = review.drills.deals if review.drills else []
    ids = {id(deal): f"deal-{number}" for number, deal in enumerate(review.deals + drills, 1)}
    environment.filters["id_of"] = lambda deal: ids[id(deal)]

    def remarks_on(deal: ReviewedDeal) -> dict[str, str]:
        cells = own_cells(deal).items()
        return {name: cell for name, cell in cells if cell and name.lower() not in _TOLD}

    return environment.get_template("review.html").render(
        review=review,
        sampling=sampling,
        remarks_on=remarks_on,
        group=group,
        groups=groups,
        top=top,
        faults=faults,
        doubts=doubts,
        measures=MEASURES,
        words=review_words,
        yardsticks=YARDSTICKS,
        decisions_in=decisions_in,
        replay_command=replay_command,
        stretches=_stretches(review.games),
        trend_bars=trend_bars,
        game_graph=game_graph,
        bar_widths=bar_widths,
    )


def _stretches(games: list[ReviewedGame]) -> list[Group]:
    """The games in a few runs, in their order, so that a long season's trend fits a screen."""
    size, stretches = max(ceil(len(games) / _MOST_STRETCHES), 1), []
    for start in range(0, len(games), size):
        run = games[start : start + size]
        deals = [deal for game in run for deal in game.deals]
        name = run[0].name + f"\u2013{run[-1].name}" * (len(run) > 1)
        stretches.append(Group(name, len(deals), rates_of(deals)))
    return stretches


def _with_suit_symbols(text: object) -> Markup:
    """For our own words only: a user's text is never taken for cards."""

    def card(match: re.Match[str]) -> str:
        colour = "red" if match[2] in "DH" else "black"
        # The selector asks for the plain symbol, where a phone would draw an emoji.
        return f'<span class="{colour}">{match[1]}{SUIT_SYMBOLS[match[2]]}\ufe0e</span>'

    return Markup(re.sub(CARD_PATTERN, card, str(escape(text))))
