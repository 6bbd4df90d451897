"""A game between a person and built-in players, which the terminal and the site both play.

The record of a game is its `Setup` and its moves. The score, the log and the advice all follow from
those, so a game that is replayed from its record is the same game.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards, rank_cards
from cribstats.analysis.throw_advice import RankedThrows
from cribstats.cards import NAMES, Hand, hand_text, ranks_of
from cribstats.coaching.cards import grade_card
from cribstats.coaching.deal_review import throws_of
from cribstats.coaching.throws import grade_throw
from cribstats.formats.decision_log import Cells, cells_of, scores_text
from cribstats.formats.play_notation import play_text
from cribstats.formats.reading.entries import Entry, with_play
from cribstats.game.events import (
    SHOWS,
    Event,
    Lay,
    Move,
    Throw,
    by_deal,
)
from cribstats.game.opponents import opponent_from
from cribstats.game.players import player_from
from cribstats.game.referee import Referee, Start, first_deal, move_of, state_at
from cribstats.notation import as_written, card_name
from cribstats.position import Position
from cribstats.rules import DEFAULT_OPPONENT, Rules, throws_as
from cribstats.stakes import PLAYED_FOR

YOU = 0  # the person's number among the players


class Setup(NamedTuple):
    """The settings of a game, which are all decided before the first move."""

    rules: Rules
    seed: int
    opponent: str  # whom the choices are graded against
    by: str  # the stakes
    muggins: bool = False
    start: Start = Start()

    @property
    def player(self) -> str:
        """The name of the built-in player who plays against the person. "stranger" means an
        opponent of unknown style and cannot itself play, so the strongest player stands in."""
        if self.opponent == DEFAULT_OPPONENT:
            return throws_as(self.opponent, scored=self.rules.players == 2)
        return self.opponent


class CoachedGame:
    """A game in progress, with advice for the person and a log of their choices.

    The caller asks the person for each of their moves, and `their_move` for all the others.

    The log has the person's first choices. So a deal in which one was taken back is logged only as
    far as that choice.
    """

    def __init__(self, setup: Setup) -> None:
        rules, start, seed = setup.rules, setup.start, setup.seed
        self.setup = setup
        self.state = state_at(start, rules, claimers=[YOU] if setup.muggins else [])
        self.warned_of: list[Throw | Lay] = []  # at this turn
        self._player = player_from(setup.player, by_tables=False, stakes=PLAYED_FOR[setup.by])
        decks, _ = first_deal(start, rules, Random(seed))
        self._referee = Referee(self.state, [None] * rules.players, seed, decks)
        self._broken_off: dict[int, Cells] = {}  # by deal: its row at a choice that was warned of

    def their_move(self) -> Move:
        """Returns the next shuffle or computer player's move, for the caller to `apply`.

        Call it only once for each shuffle. Each computer move has its own random seed, so it is the
        same whether the earlier moves were made here or replayed from a saved game.
        """
        state = self.state
        if state.player is None:
            return self._referee.next_move()
        turn = state.deal, state.phase, state.player, sum(state.play.left)
        return move_of(self._player, state, Random(f"{self.setup.seed}/{turn}"))

    def apply(self, move: Move) -> list[Event]:
        """Makes anybody's move, and returns what happened."""
        deal, warned = self.state.deal, [choice for choice in self.warned_of if choice == move]
        if warned and self._broken_off[deal] == self._row_with(warned[0]):
            del self._broken_off[deal]  # the first choice stands after all
        self.warned_of = []
        return self.state.apply(move)

    def warn_of(self, choice: Throw | Lay) -> None:
        """Records that the coach warned the person against a choice, which they may take back. The
        log keeps their first choice, so that a review still grades the mistake."""
        self.warned_of.append(choice)
        self._broken_off.setdefault(self.state.deal, self._row_with(choice))

    def events_of_the_deal(self) -> list[Event]:
        return [event for event in self.state.events if event.deal == self.state.deal]

    def deal(self) -> Entry:
        """Returns the current deal as a log entry, the form that advice and grading take: the
        person's hand, role and score, with their throw and the starter once they have thrown."""
        return self._entry(self.events_of_the_deal())

    @property
    def has_a_choice_of_ranks(self) -> bool:
        """Whether the legal cards differ in rank, so that there is a choice to advise on or grade.
        Suits do not matter in the play."""
        return len(set(ranks_of(self.state.legal))) > 1

    def throws(self) -> RankedThrows:
        """Ranks the person's possible throws in this deal, for a hint or to grade their choice."""
        return throws_of(self.deal())

    def cards(self, against: str | None = None) -> RankedCards:
        """Ranks the cards that the person may lay now, as a review would, for a hint or a warning.
        `against` names an opponent to assume in place of the game's own."""
        rules, state = self.setup.rules, self.state
        play = with_play(self.deal(), play_text(self.events_of_the_deal())).play
        assert play
        now, position = play.moment(), Position(*state.scores) if rules.players == 2 else None
        opponent = opponent_from(against or self.setup.opponent, rules, scored=True)
        return rank_cards(now.turn, now.playable, opponent, position, self.setup.by)

    def warning(self, choice: Throw | Lay, above: float) -> str | None:
        """Returns the coach's warning about a choice, with its cost and the reason. It is None
        unless the choice is a mistake that loses at least `above` per cent of a game."""
        if isinstance(choice, Throw):
            grade = grade_throw(self.throws(), choice.cards)
        elif self.has_a_choice_of_ranks and self.setup.rules.players == 2:
            grade = grade_card(self.cards(), NAMES[choice.card])
        else:
            return None
        matters = grade.habit and 100 * grade.games_lost >= above
        return f"That costs {grade.cost}. {grade.reason}" if matters else None

    def rows(self) -> Iterator[Cells]:
        """The game's log so far: a row for each deal in which the person has chosen a throw."""
        state = self.state
        for deal, events in enumerate(by_deal(state.events), 1):
            is_over = deal < state.deal or state.phase in ("deal", "over")
            after = events[-1].scores if is_over else ()
            entry = self._entry(events)
            if deal in self._broken_off:
                starter = card_name(entry.starter) if entry.starter else ""
                yield self._broken_off[deal] | {"starter": starter, "after": scores_text(after)}
            elif entry.throw:
                shows = [event for event in events if event.kind in SHOWS]
                shown = [hand_text(event.cards[:-1]) for event in shows]
                yield cells_of(entry, play_text(events), shown, after)

    def _row_with(self, choice: Throw | Lay) -> Cells:
        """Returns the log's row for this deal, ending at `choice`. It is what gets logged if the
        person is warned of that choice and takes it back."""
        if isinstance(choice, Throw):
            return cells_of(self.deal()._replace(throw=choice.cards))
        play = f"{play_text(self.events_of_the_deal())} {NAMES[choice.card]} ..."
        return cells_of(self.deal(), play.strip())

    def _entry(self, events: list[Event]) -> Entry:
        """Builds the log entry for one deal from its events: the person's hand, role, score and
        throw, and the starter. It leaves out the play."""
        rules, start, dealt = self.setup.rules, self.setup.start, events[0]
        seat = (YOU - dealt.player - 1) % rules.players
        throw = next((e.cards for e in events if e.kind == "throw" and e.player == YOU), None)
        return Entry(
            dealt.deal,
            rules,
            Hand(rules.hands_in(dealt.cards)[seat]),
            rules.role_at(seat),
            Position(*dealt.scores) if rules.players == 2 else None,
            throw=throw,
            starter=as_written(dealt.cards[-1]) if throw else None,  # the cut follows my throw
            source="replay" if start.position or start.hand else "play",
            opponent=self.setup.opponent,
            by=self.setup.by,
        )
