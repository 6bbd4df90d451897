"""Drills cards in the play."""

from cribstats.cli.asking import ask_card
from cribstats.cli.output import say
from cribstats.coaching.card_drills import CardDrill
from cribstats.coaching.card_grades import GradedCard, grade_card
from cribstats.coaching.play_explanation import explain_cards
from cribstats.notation import card_name
from cribstats.render.text.drills import card_drill_summary, card_question_lines, card_verdict_lines


class CardCoach:
    def __init__(self) -> None:
        self._graded: list[GradedCard] = []

    def drill(self, drill: CardDrill) -> None:
        """Takes a card, and says at once how good it was."""
        say(card_question_lines(drill))
        card = ask_card(drill.moment.held, drill.moment.playable, drill.moment.turn.count)
        self._graded.append(grade_card(drill.ranked, card_name(card)))
        say(card_verdict_lines(drill, self._graded[-1], explain_cards(drill.ranked)))

    def sum_up(self) -> None:
        if self._graded:
            say(["", *card_drill_summary(self._graded)])
