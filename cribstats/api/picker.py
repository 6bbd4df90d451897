"""`picker`: 52 cards to click in a notebook. It loads ipywidgets only when it is called."""

from typing import TYPE_CHECKING

from cribstats.api.arguments import Score
from cribstats.game.opponents import OpponentGiven, opponent_from
from cribstats.notation import Cards, as_hand, read_cards
from cribstats.position import parse_position
from cribstats.rules import DEFAULT_OPPONENT, rules_for

if TYPE_CHECKING:
    from cribstats.api.picker_widget import Picker


def picker(
    cards: Cards = "",
    role: str | None = None,
    *,
    score: Score | None = None,
    opponent: OpponentGiven = DEFAULT_OPPONENT,
    variant: str = "standard",
) -> "Picker":
    """Returns a Jupyter widget in which the user picks a hand by clicking cards. After each click
    it shows the ranked discards, the reason for the best one and a chart.

    The arguments set its starting state, and mean what they do in `analyse`.
    """
    try:
        from cribstats.api.picker_widget import Picker
    except ModuleNotFoundError as error:
        raise ImportError("The picker needs ipywidgets: pip install ipywidgets") from error

    rules, written = rules_for(variant), ""
    as_hand(read_cards(cards))
    if score is not None:
        position, role = parse_position(score, role, rules)
        written = f"{position.own}-{position.opponent}"
    opponent_from(opponent, rules)
    widget = Picker(rules, opponent)
    widget.deal(cards, rules.roles_for(role)[0], written)
    return widget
