"""Takes a player's choices, logs and grades each deal, and sums them up at the end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cribstats.api.review import opponents_of, throws_of
from cribstats.cards import Card
from cribstats.cli.asking import Stopped, ask_throw, on_second_thoughts
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.deal_review import ReviewedDeal, review_deal
from cribstats.coaching.grades import grade_throw
from cribstats.coaching.review import review_of
from cribstats.formats.decision_log import DecisionLog
from cribstats.formats.reading.entries import Entry, with_play
from cribstats.render.terminal import wrapped
from cribstats.render.text.discard import option_table
from cribstats.render.text.drills import throw_question, throw_verdict, throw_warning_lines
from cribstats.render.text.review import session_lines
from cribstats.rules import DEFAULT_OPPONENT
from cribstats.stakes import USUAL_BY

_HINTED = 3  # throws
_SUMMARY_LINES = 16  # lines for the summary: with the result above it, all fits on a screen of 24


@contextmanager
def session(sum_up: Callable[[], None]) -> Iterator[None]:
    """However the session ends, the summary is given."""
    try:
        yield
    except Stopped:
        pass
    except KeyboardInterrupt:
        sum_up()
        raise
    sum_up()


class Coach:
    """`source` is as in the log: train, play or replay. One that `warns` does so of each mistake.

    Without an `opponent`, or stakes to grade `by`, each deal has its own or the usual ones.

    The log and the summary have the first choices. So a deal in which one was taken back is
    recorded only as far as that choice.
    """

    def __init__(
        self,
        opponent: str | None,
        by: str | None,
        log: Path | None,
        source: str,
        warns: bool = False,
    ) -> None:
        self.opponent, self.by, self.warns, self._source = opponent, by, warns, source
        self._keeper = LogKeeper(DecisionLog(log)) if log else None
        self._deals: list[ReviewedDeal] = []
        self._in_hand: Entry | None = None  # thrown from, and not yet reviewed
        self._final_play: str | None = None  # of this deal, once a choice has been taken back

    def take_throw(self, entry: Entry) -> tuple[Card, ...]:
        """In a game, where there are hints."""
        entry = self._as_graded(entry)

        def ask() -> tuple[Card, ...]:
            return ask_throw(entry.hand, entry.rules, lambda: self._hint(entry))

        def warning(throw: tuple[Card, ...]) -> list[str]:
            return throw_warning_lines(grade_throw(throws_of(entry), throw))

        first = self._first_throw(entry, ask)
        throw = on_second_thoughts(first, warning, ask) if self.warns else first
        self._final_play = None if throw == first else ""
        return throw

    def drill(self, entry: Entry) -> None:
        """Takes a throw, and says at once how good it was."""
        entry = self._as_graded(entry)
        self._first_throw(entry, lambda: ask_throw(entry.hand, entry.rules))
        self.review_deal()
        text, table = throw_verdict(throws_of(entry), self._deals[-1].throw)
        say([*wrapped(text), *table.lines()])

    def note_play(self, play: str, shown: Sequence[str], after: Sequence[int]) -> None:
        """The deal so far. `after` is the scores, own first, once it is over, and else empty."""
        if self._in_hand is None:
            return
        if self._final_play is not None:
            play, shown = self._final_play, ()
        if self._keeper:
            self._keeper.log.amend(play, shown, after)
            self._keeper.save()
        over = max(after, default=0) == self._in_hand.rules.target
        entry = with_play(self._in_hand, play) if play else self._in_hand
        self._in_hand = entry._replace(final=tuple(after) if over else ())

    def note_card_taken_back(self, play: str) -> None:
        """`play` breaks off after that card."""
        if self._final_play is None:
            self._final_play = play

    def review_deal(self) -> None:
        if entry := self._in_hand:
            deal = review_deal(entry, throws_of(entry))
            self._deals, self._in_hand = [*self._deals, deal], None

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        self.review_deal()
        if self._deals:
            name = opponents_of([deal.entry for deal in self._deals])
            place = "Hand" if self._source == "train" else "Deal"
            say(["", *session_lines(review_of(self._deals, name), place, _SUMMARY_LINES)])

    def _as_graded(self, entry: Entry) -> Entry:
        opponent, by = self.opponent or entry.opponent, self.by or entry.by
        return entry._replace(opponent=opponent or DEFAULT_OPPONENT, by=by or USUAL_BY)

    def _first_throw(self, entry: Entry, ask: Callable[[], tuple[Card, ...]]) -> tuple[Card, ...]:
        say([throw_question(entry)])
        throw = ask()
        self._in_hand = entry._replace(throw=throw, source=self._source)
        if self._keeper:
            self._keeper.log.append(self._in_hand)
            self._keeper.save()
        return throw

    def _hint(self, entry: Entry) -> list[str]:
        ranked = throws_of(entry)
        return option_table(ranked, ranked.options[:_HINTED]).lines()
