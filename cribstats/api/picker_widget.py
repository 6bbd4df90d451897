"""The widget that `picker` returns."""

from collections.abc import Callable
from html import escape
from io import BytesIO
from typing import Any

import ipywidgets as widgets

from cribstats.api.chart import chart
from cribstats.api.discard import Analysis, analyse
from cribstats.cards import NAMES, Card, card_of
from cribstats.errors import InputError
from cribstats.formats.blocks import SUIT_SYMBOLS, as_html
from cribstats.game.opponents import OpponentGiven, opponent_name
from cribstats.notation import (
    Cards,
    card_names,
    parse_cards,
    read_cards,
)
from cribstats.position import parse_position
from cribstats.render.discard import headline, option_table
from cribstats.rules import OPPONENTS, Rules
from cribstats.words import counted

_RED = "#D0102B"


class Picker(widgets.VBox):  # type: ignore[misc]
    """The notebook's card picker. `analysis` is the one on show, or None until a hand is whole."""

    def __init__(self, rules: Rules, opponent: OpponentGiven) -> None:
        self.analysis: Analysis | None = None
        self._rules, self._busy = rules, False
        self._buttons = [self._card_button(card) for card in range(52)]
        opponents: dict[str, Any] = {name: name for name in OPPONENTS}
        opponents.setdefault(opponent_name(opponent, scored=True), opponent)
        self._typed = widgets.Text(
            description="Cards", placeholder="or type: 5h 10d kc", continuous_update=False
        )
        self._role = widgets.ToggleButtons(options=rules.roles, description="Role")
        self._role.style.button_width = "6em"
        self._score = widgets.Text(
            description="Score",
            placeholder="yours first: 96-104",
            continuous_update=False,
            disabled=rules.players > 2,
        )
        self._opponent = widgets.Dropdown(
            options=list(opponents.items()),
            label=opponent_name(opponent, True),
            description="Opponent",
        )
        clear = widgets.Button(description="Clear", layout={"width": "6em"})
        self._advice, self._table, self._reason = (widgets.HTML() for _ in range(3))
        self._table.add_class("jp-RenderedHTMLCommon")
        self._reason.add_class("jp-RenderedHTMLCommon")
        self._chart = widgets.Image(format="png", layout={"max_width": "55em", "display": "none"})

        suits = [[self._buttons[card_of(rank, suit)] for rank in range(13)] for suit in range(4)]
        rows = [*suits, [self._typed, clear], [self._role], [self._score, self._opponent]]
        super().__init__(
            [*map(widgets.HBox, rows), self._advice, self._table, self._reason, self._chart]
        )
        clear.on_click(lambda _: self.deal(""))
        self._on_change(self._typed, lambda: self.deal(self._typed.value))
        for control in (self._role, self._score, self._opponent):
            self._on_change(control, self._refresh)

    def deal(self, cards: Cards, role: str | None = None, score: str | None = None) -> None:
        """Chooses these cards, and perhaps a role and a score, as if they had been clicked."""
        self._busy = True
        try:
            self._role.value = role or self._role.value
            self._score.value = self._score.value if score is None else score
            self._typed.value = cards = card_names(read_cards(cards))
            hand = parse_cards(cards)
            for card, button in enumerate(self._buttons):
                button.value = hand.suited and card in hand.cards
                _colour(button, is_red=NAMES[card][1] in "DH")
        except InputError as error:
            self._say(str(error))
            return
        finally:
            self._busy = False
        self._refresh()

    def _on_change(self, control: Any, answer: Callable[[], None]) -> None:
        """Arranges for `answer` to be called whenever the user changes this control, but not when
        the widget changes it itself."""
        control.observe(lambda _: None if self._busy else answer(), "value")

    def _card_button(self, card: Card) -> Any:
        rank, suit = NAMES[card][0], NAMES[card][1]
        button = widgets.ToggleButton(
            description=rank.replace("T", "10") + SUIT_SYMBOLS[suit],
            tooltip=NAMES[card],
            layout={"width": "3.4em", "padding": "0"},
        )
        self._on_change(button, self._clicked)
        return button

    def _clicked(self) -> None:
        self.deal([card for card, button in enumerate(self._buttons) if button.value])

    def _refresh(self) -> None:
        try:
            more = self._rules.dealt - len(read_cards(self._typed.value))
            if more:
                pick, back = counted(more, "more card"), counted(-more, "card")
                self._say(f"Pick {pick}." if more > 0 else f"Put back {back}.")
            else:
                self._show(self._analysed())
        except InputError as error:
            self._say(str(error))

    def _analysed(self) -> Analysis:
        score = self._score.value.strip()
        if score:  # a star moves the role's button, which has the say from then on
            position, starred = parse_position(score, None, self._rules)
            self._busy = True
            self._score.value = score = f"{position.own}-{position.opponent}"
            self._role.value, self._busy = starred or self._role.value, False
        return analyse(
            self._typed.value,
            self._role.value,
            opponent=self._opponent.value,
            variant=self._rules.name,
            score=score or None,
        )

    def _say(self, text: str) -> None:
        self.analysis, self._advice.value = None, f"<p><b>{escape(text)}</b></p>"
        self._table.value = self._reason.value = ""
        self._chart.value, self._chart.layout.display = b"", "none"

    def _show(self, analysis: Analysis) -> None:
        """Displays an analysis in the widget: the table of discards, the reason for the best, and
        the chart. The quickest to make come first, so that the user sees something at once."""
        ranked = analysis.rankings[0].distinct()
        self._say(headline(ranked))
        self.analysis, self._table.value = analysis, as_html([option_table(ranked, ranked.options)])
        self._reason.value = analysis.explain()._repr_html_()
        picture = BytesIO()
        chart(analysis).savefig(picture, format="png")
        self._chart.value, self._chart.layout.display = picture.getvalue(), None


def _colour(button: Any, is_red: bool) -> None:
    """Colours a card's button to show whether it is picked: white text on a coloured ground if so,
    and otherwise red or plain text, by its suit."""
    if button.value:
        button.style.text_color, button.button_style = "white", "danger" if is_red else "info"
    else:
        button.style.text_color, button.button_style = _RED if is_red else None, ""
