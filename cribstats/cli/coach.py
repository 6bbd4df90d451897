"""Sets drills at the keyboard, logs each answer, and sums them up at the end."""

from pathlib import Path

from cribstats.cli.asking import ask_card, ask_throw
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard, grade_card
from cribstats.coaching.deal_review import ReviewedDeal, review_deal, throws_of
from cribstats.formats.decision_log import Cells, cells_of
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name
from cribstats.render.blocks import as_lines
from cribstats.render.text import drills
from cribstats.render.text.review import session_lines
from cribstats.rules import DEFAULT_OPPONENT
from cribstats.stakes import USUAL_BY


class Coach:
    """Without an `opponent`, or stakes to grade `by`, each deal has its own or the usual ones."""

    def __init__(self, opponent: str | None, by: str | None, log: Path | None) -> None:
        self._opponent, self._by = opponent, by
        self._keeper = LogKeeper(log) if log else None
        self._rows: list[Cells] = []
        self._throws: list[ReviewedDeal] = []
        self._cards: list[GradedCard] = []

    def drill_throw(self, entry: Entry) -> None:
        """Takes a throw, and says at once how good it was."""
        say([drills.throw_question(entry)])
        entry = entry._replace(
            line=len(self._throws) + 1,
            throw=ask_throw(entry.hand, entry.rules),
            source="train",
            opponent=self._opponent or entry.opponent or DEFAULT_OPPONENT,
            by=self._by or entry.by or USUAL_BY,
        )
        self._log(cells_of(entry))
        self._throws.append(review_deal(entry))
        say(as_lines(drills.throw_verdict(throws_of(entry), self._throws[-1].throw)))

    def drill_card(self, drill: CardDrill) -> None:
        """Takes a card, and says at once how good it was."""
        say(as_lines(drills.card_question(drill)))
        moment = drill.moment
        card = card_name(ask_card(moment.held, moment.playable, moment.turn.count))
        self._log(drill.row_with(card))
        self._cards.append(grade_card(drill.ranked, card))
        say(as_lines(drills.card_verdict(self._cards[-1])))

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        if self._throws:
            say(["", *session_lines(self._throws, "Hand")])
        if self._cards:
            say(["", *drills.card_drill_summary(self._cards)])

    def _log(self, row: Cells) -> None:
        self._rows.append(row)
        if self._keeper:
            self._keeper.keep(self._rows)
