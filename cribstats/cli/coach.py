"""Sets drills at the keyboard, logs each answer, and sums them up at the end."""

from pathlib import Path
from random import Random

from cribstats.cli.asking import ask, ask_card, ask_throw
from cribstats.cli.log_keeper import LogKeeper
from cribstats.cli.output import say
from cribstats.coaching.cards import grade_card
from cribstats.coaching.counting import count_blocks, hand_to_count, judge_count, slips_after
from cribstats.coaching.deal_review import ReviewedDeal, review_deal, throws_of
from cribstats.coaching.drills import CardDrill
from cribstats.coaching.grades import Grade
from cribstats.formats.blocks import Table, as_lines, wrapped
from cribstats.formats.decision_log import Cells, cells_of
from cribstats.formats.reading.entries import Entry
from cribstats.notation import card_name, parse_points
from cribstats.render import drills as words
from cribstats.render.review import session_lines
from cribstats.rules import Rules


class Coach:
    """Each drill takes an answer, and says at once how good it was."""

    def __init__(self, log: Path | None) -> None:
        self._keeper = LogKeeper(log) if log else None
        self._rows: list[Cells] = []
        self._throws: list[ReviewedDeal] = []
        self._cards: list[Grade] = []
        self._counts: list[bool] = []  # whether each was right
        self._slips: dict[str, int] = {}

    def drill_throw(self, entry: Entry) -> None:
        say([words.throw_question(entry)])
        throw = ask_throw(entry.hand, entry.rules, lambda: words.throw_hint(throws_of(entry)))
        thrown = entry._replace(line=len(self._throws) + 1, throw=throw)
        self._log(cells_of(thrown))
        self._throws.append(review_deal(thrown))
        _tell(*words.throw_verdict(throws_of(entry), self._throws[-1].throw))

    def drill_card(self, drill: CardDrill) -> None:
        say(as_lines(words.card_question(drill)))
        held, playable, ranked = drill.moment.held, drill.moment.playable, drill.ranked
        card = ask_card(held, playable, ranked.turn.count, lambda: words.card_hint(ranked))
        self._log(drill.row_with(card_name(card)))
        self._cards.append(grade_card(ranked, card_name(card)))
        _tell(*words.card_verdict(ranked, self._cards[-1]))

    def drill_count(self, random: Random, rules: Rules) -> None:
        score = hand_to_count(random, rules, self._slips)
        say([words.count_question(score)])
        verdict = judge_count(
            score, ask("Points:", parse_points, lambda: [words.count_hint(score)])
        )
        self._counts.append(verdict.is_right)
        self._slips = slips_after(self._slips, score, verdict)
        say(as_lines([verdict.sentence, *count_blocks(score, verdict)]))

    def sum_up(self) -> None:
        if self._keeper:
            self._keeper.finish()
        if self._throws:
            say(["", *session_lines(self._throws, "Hand")])
        if self._cards:
            say(["", *wrapped(words.cards_summary(self._cards))])
        if self._counts:
            say(["", *wrapped(words.counts_summary(self._counts, self._slips))])

    def _log(self, row: Cells) -> None:
        self._rows.append(row)
        if self._keeper:
            self._keeper.keep(self._rows)


def _tell(verdict: str, why: str, table: Table) -> None:
    say([*wrapped(f"{verdict} {why}"), *table.lines()])
