"""Takes a player's discards, logs and grades them, and sums them up at the end."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cribstats.api.discard import Analysis
from cribstats.api.review import Decision, analysis_of, decision_of
from cribstats.cards import Card
from cribstats.cli.asking import Stopped, ask_throw
from cribstats.cli.output import say
from cribstats.formats.decision_log import DecisionLog
from cribstats.formats.reading.entries import Entry
from cribstats.render.text.discard import loss_text, option_table
from cribstats.render.text.explanation import why_best
from cribstats.render.text.review import review_lines
from cribstats.render.text.terminal import role_phrase, wrapped


class Coach:
    def __init__(self, opponent: str, log: Path | None, source: str) -> None:
        self.opponent = opponent
        self.remarks: list[str] = []  # for the end of the summary
        self._log = DecisionLog(log, source) if log else None
        self._decisions: list[Decision] = []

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

    def take_throw(self, entry: Entry, hints: bool) -> tuple[tuple[Card, ...], Analysis]:
        assert entry.role
        at = f" at {entry.position.text(entry.role)}" if entry.position else ""
        say([f"{role_phrase(entry.role)}{at} you hold {entry.hand}."])
        throw = ask_throw(
            entry.hand, entry.rules, (lambda: self._leaders(entry)) if hints else None
        )
        entry = entry._replace(throw=throw)
        if self._log:
            self._log.append(entry)
        analysis = analysis_of(entry, self.opponent)
        self._decisions.append(decision_of(entry, analysis))
        return throw, analysis

    def drill(self, entry: Entry) -> None:
        """Takes a throw, and says at once how good it was."""
        throw, analysis = self.take_throw(entry, hints=False)
        choice = analysis.option(entry.hand.text(throw))
        if choice.rank == 1:
            place = analysis.options.index(choice)
            verdict = f"Best! {why_best(analysis._rankings[0], analysis.by, place)}"
        else:
            unit = "in winning chances" if entry.position else "points"
            verdict = (
                f"Rank {choice.rank} of {len(analysis.options)}, which costs "
                f"{loss_text(choice.loss, analysis.by)} {unit}. "
                f"{self._decisions[-1]['reason'] or 'That is next to nothing.'}"
            )
        shown = [o for at, o in enumerate(analysis.options) if at < 3 or o == choice]
        say([*wrapped(verdict), *option_table(analysis.options, analysis.by, shown)])

    def _leaders(self, entry: Entry) -> list[str]:
        analysis = analysis_of(entry, self.opponent)
        return option_table(analysis.options, analysis.by, analysis.options[:3])

    def _sum_up(self, place: str) -> None:
        if self._decisions:
            say(["", *review_lines(self._decisions, self.opponent, 3, place), *self.remarks])
