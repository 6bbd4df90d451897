"""Takes a player's discards, logs and grades each deal, and sums them up at the end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cribstats.api.opponents import opponent_name
from cribstats.api.review import throws_of
from cribstats.cli.asking import Stopped, ask_throw
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.deal_review import ReviewedDeal, review_deal
from cribstats.coaching.explanation import verdict_on
from cribstats.coaching.review import review_of
from cribstats.formats.decision_log import DecisionLog
from cribstats.formats.reading.entries import Entry, with_play
from cribstats.render.terminal import role_phrase
from cribstats.render.text.discard import option_table
from cribstats.render.text.drills import throw_verdict_lines
from cribstats.render.text.review import session_lines
from cribstats.render.throw_words import reason_for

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
    """`source` is the command, train or play."""

    def __init__(self, opponent: str, log: Path | None, source: str) -> None:
        self.opponent, self._in_game = opponent, source == "play"
        self._keeper = LogKeeper(DecisionLog(log, source)) if log else None
        self._deals: list[ReviewedDeal] = []
        self._in_hand: Entry | None = None  # thrown from, and not yet reviewed

    def take_throw(self, entry: Entry) -> Entry:
        """Asks for the throw, and logs it. There are hints in a game, but not in a drill."""
        assert entry.role
        at = f" at {entry.position.text(entry.role)}" if entry.position else ""
        say([f"{role_phrase(entry.role)}{at} you hold {entry.hand}."])
        hint = (lambda: self._hint(entry)) if self._in_game else None
        self._in_hand = entry._replace(throw=ask_throw(entry.hand, entry.rules, hint))
        if self._keeper:
            self._keeper.log.append(self._in_hand, self._in_game)
            self._keeper.save()
        return self._in_hand

    def drill(self, entry: Entry) -> None:
        """Takes a throw, and says at once how good it was."""
        entry = self.take_throw(entry)
        assert entry.throw
        ranked = throws_of(entry, self.opponent)
        self.review_deal()
        choice = ranked.option_for(entry.throw)
        verdict = verdict_on(ranked, choice) if choice.rank == 1 else None
        say(throw_verdict_lines(ranked, choice, verdict, reason_for(self._deals[-1].throw)))

    def note_play(self, play: str, shown: Sequence[str], after: Sequence[int]) -> None:
        """The deal so far. `after` is the scores, own first, once it is over, and else empty."""
        if self._in_hand is None:
            return
        if self._keeper:
            self._keeper.log.amend(play, shown, after)
            self._keeper.save()
        over = max(after, default=0) == self._in_hand.rules.target
        entry = with_play(self._in_hand, play) if play else self._in_hand
        self._in_hand = entry._replace(won=after[0] == max(after) if over else None)

    def review_deal(self) -> None:
        if entry := self._in_hand:
            deal = review_deal(entry, throws_of(entry, self.opponent))
            self._deals, self._in_hand = [*self._deals, deal], None

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        self.review_deal()
        if self._deals:
            name = opponent_name(self.opponent, any(deal.chances for deal in self._deals))
            review = review_of(self._deals, name)
            if not self._in_game:  # drills are no game, so have no luck to share out
                review = review._replace(games=[])
            say(["", *session_lines(review, "Deal" if self._in_game else "Hand", _SUMMARY_LINES)])

    def _hint(self, entry: Entry) -> list[str]:
        ranked = throws_of(entry, self.opponent)
        return option_table(ranked, ranked.options[:_HINTED]).lines()
