"""A review and the sheet, each as one web page that fetches nothing and runs nothing."""

import re
from collections.abc import Callable, Sequence
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from cribstats.coaching.deal_review import YARDSTICKS, ReviewedDeal
from cribstats.coaching.review import Group, Review, mistakes_in, rates_of
from cribstats.formats.blocks import CARD_PATTERN, SUIT_SYMBOLS, Block, as_html
from cribstats.formats.decision_log import COLUMNS
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name
from cribstats.render import review as words
from cribstats.render.pictures import Bar, bars_of, game_graph
from cribstats.words import counted, loss_text, percent

_MOST_STRETCHES = 10


def sheet_page(title: str, sections: dict[str, list[Block]]) -> str:
    set_out = {heading: Markup(as_html(blocks)) for heading, blocks in sections.items()}
    return _template("sheet.html").render(title=title, sections=set_out)


def review_page(
    review: Review,
    groups: Sequence[Group],
    own_cells: Callable[[Entry], dict[str, str]],
    **shown: object,
) -> str:
    """Returns a review as a self-contained HTML page. `own_cells` gives the cells that a deal has
    in the user's own columns of the log.

    `shown` is passed on to the template: `again`, a function that gives the label and the command
    to replay a mistake; the log's `left_out` rows and the `doubts` about it; a sentence on any
    `sampling` of the opponent; and `top`, the number of mistakes to list.
    """
    drills = review.drills.deals if review.drills else []
    ids = {id(deal.entry): f"deal-{n}" for n, deal in enumerate(review.deals + drills, 1)}

    def remarks_on(deal: ReviewedDeal) -> dict[str, str]:
        cells = own_cells(deal.entry).items()
        return {name: cell for name, cell in cells if cell and name.lower() not in COLUMNS}

    return _template("review.html").render(
        review=review,
        **shown,
        remarks_on=remarks_on,
        id_of=lambda entry: ids[id(entry)],
        place_of=words.places_in(review),
        by_group=_charts(review, groups),
        over_time=_charts(review, _stretches(review)),
        habits={measure: _habit_bars(review, measure) for measure in review.measures},
        words=words,
        yardsticks=YARDSTICKS,
        mistakes_in=mistakes_in,
        game_graph=game_graph,
    )


def _template(name: str) -> Template:
    """Loads a template, which escapes all that is put into it."""
    environment = Environment(
        loader=PackageLoader("cribstats.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cards": _with_suit_symbols, "percent": percent, "name": card_name}
    environment.filters |= {"counted": counted, "loss": loss_text}
    return environment.get_template(name)


def _stretches(review: Review) -> list[Group]:
    """Splits the games into at most ten consecutive groups, each with its error rates, so that a
    long season's trend fits one chart. The list is empty if there are fewer than two games."""
    games, stretches = review.games, []
    size = max(ceil(len(games) / _MOST_STRETCHES), 1)
    for run in (games[start : start + size] for start in range(0, len(games), size)):
        deals = [deal for game in run for deal in game.deals]
        name = run[0].title + (f", and the next {len(run) - 1}" if len(run) > 1 else "")
        stretches.append(Group(name, len(deals), rates_of(deals)))
    return stretches if len(stretches) > 1 else []


def _charts(review: Review, groups: Sequence[Group]) -> dict[str, list[Bar]]:
    """Returns the review page's bar charts, by heading. There is one for each kind of choice
    (throws or cards, in one unit), with a bar for each group's average loss."""
    charts = {}
    for rate in review.rates if groups else ():
        losses = {group.name or "(blank)": group.loss_like(rate) for group in groups}
        known = {name: loss for name, loss in losses.items() if loss is not None}
        rows = {name: (loss, loss_text(loss, rate.measure, 1)) for name, loss in known.items()}
        charts[words.average_cost_of(rate.part, rate.measure)] = bars_of(rows)
    return charts


def _habit_bars(review: Review, measure: str) -> list[Bar]:
    rows = {}
    for habit in (habit for habit in review.habits if habit.measure == measure):
        label = f"{habit.kind}, in the {words.PARTS[habit.part]} ({counted(habit.times, 'time')})"
        rows[label] = habit.loss, words.habit_cost(habit, review)
    return bars_of(rows)


def _with_suit_symbols(text: object) -> Markup:
    """Escapes text as HTML and shows each card in it, such as 5H, with a coloured suit symbol. It
    is a template filter for the program's own wording, and not for a user's text."""

    def card(match: re.Match[str]) -> str:
        colour = "red" if match[2] in "DH" else "black"
        # The selector asks for the plain symbol, where a phone would draw an emoji.
        return f'<span class="{colour}">{match[1]}{SUIT_SYMBOLS[match[2]]}\ufe0e</span>'

    return Markup(re.sub(CARD_PATTERN, card, str(escape(text))))
