"""Takes a player's discards, logs and grades them, and sums them up at the end."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.api.arguments import opponent_from, opponent_name
from cribstats.api.review import throws_of
from cribstats.cards import Card
from cribstats.cli.asking import Stopped, ask_throw
from cribstats.cli.output import say
from cribstats.coaching.decisions import Decision, decision_of
from cribstats.coaching.explanation import verdict_on
from cribstats.coaching.grades import GradedCard
from cribstats.coaching.summary import review_of
from cribstats.formats.decision_log import DecisionLog
from cribstats.formats.reading.entries import Entry
from cribstats.models.opponents import Opponent
from cribstats.render.text.discard import option_table
from cribstats.render.text.review import card_remark, drill_lines, review_lines
from cribstats.render.text.terminal import role_phrase
from cribstats.rules import Rules

_LEADERS = 3  # the throws shown as a hint, and the mistakes listed at the end


class Coach:
    def __init__(self, opponent: str, log: Path | None, source: str) -> None:
        self._opponent = opponent
        self._log = DecisionLog(log, source) if log else None
        self._decisions: list[Decision] = []
        self._card_remarks: list[str] = []

    def opponent_in(self, rules: Rules, scored: bool) -> Opponent:
        return opponent_from(self._opponent, rules, scored)

    @contextmanager
    def session(self, place: str) -> Iterator[None]:
        """However the session ends, the summary is given."""
        try:
            yield
        except Stopped:
            pass
        except KeyboardInterrupt:
            self._sum_up(place)
            raise
        self._sum_up(place)

    def take_throw(self, entry: Entry, hints: bool) -> tuple[tuple[Card, ...], RankedThrows]:
        assert entry.role
        at = f" at {entry.position.text(entry.role)}" if entry.position else ""
        say([f"{role_phrase(entry.role)}{at} you hold {entry.hand}."])
        throw = ask_throw(entry.hand, entry.rules, (lambda: self._hint(entry)) if hints else None)
        entry = entry._replace(throw=throw)
        if self._log:
            self._log.append(entry)
        ranked = throws_of(entry, self._opponent)
        self._decisions.append(decision_of(entry, ranked))
        return throw, ranked

    def drill(self, entry: Entry) -> None:
        """Takes a throw, and says at once how good it was."""
        throw, ranked = self.take_throw(entry, hints=False)
        choice = ranked.option_for(throw)
        verdict = verdict_on(ranked, choice) if choice.rank == 1 else None
        say(drill_lines(ranked, choice, verdict, self._decisions[-1]["reason"]))

    def note_card(self, deal: int, pile: Sequence[Card], graded: GradedCard) -> None:
        if graded.is_mistake:
            self._card_remarks += card_remark(deal, pile, graded)

    def _hint(self, entry: Entry) -> list[str]:
        ranked = throws_of(entry, self._opponent)
        return option_table(ranked, ranked.options[:_LEADERS])

    def _sum_up(self, place: str) -> None:
        if self._decisions:
            name = opponent_name(self._opponent, any("score" in row for row in self._decisions))
            say(["", *review_lines(review_of(self._decisions, _LEADERS), name, place)])
        if self._card_remarks:
            say(["", "In the play", *self._card_remarks])
