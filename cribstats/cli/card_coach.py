"""Drills cards in the play."""

from pathlib import Path

from cribstats.cli.asking import ask_card
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard, grade_card
from cribstats.coaching.play_explanation import explain_cards
from cribstats.formats.decision_log import DecisionLog
from cribstats.notation import card_name
from cribstats.render.text.drills import card_drill_summary, card_question_lines, card_verdict_lines


class CardCoach:
    def __init__(self, log: Path | None) -> None:
        self._keeper = LogKeeper(DecisionLog(log)) if log else None
        self._graded: list[GradedCard] = []

    def drill(self, drill: CardDrill) -> None:
        """Takes a card, and says at once how good it was."""
        say(card_question_lines(drill))
        card = ask_card(drill.moment.held, drill.moment.playable, drill.moment.turn.count)
        if self._keeper:
            ranked = drill.ranked
            entry = drill.entry._replace(
                source="train", opponent=ranked.opponent.mixture.name, by=ranked.by
            )
            self._keeper.log.append(entry, drill.play_with(card_name(card)))
            self._keeper.save()
        self._graded.append(grade_card(drill.ranked, card_name(card)))
        say(card_verdict_lines(drill, self._graded[-1], explain_cards(drill.ranked)))

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        if self._graded:
            say(["", *card_drill_summary(self._graded)])
