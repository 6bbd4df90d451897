"""A review as a web page, which fetches nothing and runs nothing."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cribstats.api.opponents import OpponentGiven
from cribstats.api.review import Files, Reviewed, reviewed_with_warnings
from cribstats.coaching.deal_review import ReviewedDeal
from cribstats.coaching.review import Group, decisions_in, rates_of
from cribstats.coaching.yardsticks import YARDSTICKS
from cribstats.notation import card_name
from cribstats.progress import ProgressGiven
from cribstats.render import review_words
from cribstats.render.html.graphs import bar_widths, game_graph, trend_bars
from cribstats.render.text.terminal import CARD_PATTERN, SUIT_SYMBOLS
from cribstats.rules import DEFAULT_OPPONENT
from cribstats.words import percent

_TOLD = ("game", "play", "shown", "after", "source")  # a log's own columns, which are no remarks


def review_page(
    file: Files,
    role: str | None = None,
    *,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
    group: str | None = None,
    progress: ProgressGiven = None,
) -> str:
    """The HTML that `cribstats review -o report.html` writes. The arguments are `review`'s."""
    return page_of(reviewed_with_warnings(file, role, opponent, variant, group, progress)[0])


def page_of(reviewed: Reviewed, top: int = 5) -> str:
    environment = Environment(
        loader=PackageLoader("cribstats.render", "html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cards": _with_suit_symbols, "percent": percent, "name": card_name}
    review = reviewed.review
    ids = {id(deal): f"deal-{number}" for number, deal in enumerate(review.deals, 1)}
    environment.filters["id_of"] = lambda deal: ids[id(deal)]

    def remarks_on(deal: ReviewedDeal) -> dict[str, str]:
        cells = reviewed.logs.others(deal).items()
        return {name: cell for name, cell in cells if cell and name.lower() not in _TOLD}

    return environment.get_template("review.html").render(
        review=review,
        sampling=reviewed.sampling,
        remarks_on=remarks_on,
        group=reviewed.group,
        groups=reviewed.groups,
        top=top,
        words=review_words,
        yardsticks=YARDSTICKS,
        decisions_in=decisions_in,
        by_game=[Group(game.name, len(game.deals), rates_of(game.deals)) for game in review.games],
        trend_bars=trend_bars,
        game_graph=game_graph,
        bar_widths=bar_widths,
    )


def _with_suit_symbols(text: object) -> Markup:
    """For our own words only: a user's text is never taken for cards."""

    def card(match: re.Match[str]) -> str:
        colour = "red" if match[2] in "DH" else "black"
        # The selector asks for the plain symbol, where a phone would draw an emoji.
        return f'<span class="{colour}">{match[1]}{SUIT_SYMBOLS[match[2]]}\ufe0e</span>'

    return Markup(re.sub(CARD_PATTERN, card, str(escape(text))))
