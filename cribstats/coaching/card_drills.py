"""Sets up moments of the play to practise on."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards, rank_cards
from cribstats.cards import Hand, rank_of
from cribstats.coaching.drills import CLOSE, INSTRUCTIVE, Wanted
from cribstats.coaching.outcome import position_at_lead
from cribstats.coaching.play_explanation import POINT
from cribstats.coaching.review import Decision
from cribstats.errors import InputError
from cribstats.formats.decision_log import Cells, cells_of
from cribstats.formats.own_cards import OwnCards
from cribstats.formats.play_notation import play_text, read_moves
from cribstats.formats.reading.entries import Entry, with_play
from cribstats.formats.written_play import Laid, Moment, follow_play
from cribstats.game.opponents import opponent_from
from cribstats.game.players import CasualPlayer, player_from
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.models.opponents import Opponent
from cribstats.notation import as_written
from cribstats.position import Position
from cribstats.rules import DEFAULT_OPPONENT, Role
from cribstats.stakes import PLAYED_FOR, USUAL_BY

_WORTH_ASKING = 0.25  # points between the best card and the worst
_MOST_TRIES = 60  # after so many dull deals, any choice will do


class CardDrill(NamedTuple):
    entry: Entry  # the deal, as a log has it
    own: OwnCards
    plays: list[Laid]  # so far
    moment: Moment
    ranked: RankedCards

    def row_with(self, card: str) -> Cells:
        """The row of the log, if the player lays this card."""
        opponent, by = self.ranked.opponent.mixture.name, self.ranked.by
        play = " ".join([*(laid.card for laid in self.plays), card, "..."])
        return cells_of(self.entry._replace(source="train", opponent=opponent, by=by), play)


def card_drills(random: Random, opponent: Opponent, wanted: Wanted) -> Iterator[CardDrill]:
    """Endless choices, from deals between built-in players. It stops if no deal has a choice."""
    tries = 0
    while tries < 3 * _MOST_TRIES:
        tries += 1
        drill = _some_choice(random, opponent, wanted)
        if drill and (tries > _MOST_TRIES or _is_wanted(drill, wanted)):
            tries = 0
            yield drill


def card_drills_from(mistakes: Sequence[Decision]) -> list[CardDrill]:
    """The moments at which cards were laid wrongly, each once."""
    drills: dict[tuple[object, ...], CardDrill] = {}
    for deal, card, *_ in mistakes:
        if card and (play := deal.entry.play):
            moment, ranked, _ = card.choice
            drill = CardDrill(deal.entry, play.own, play.plays[: moment.moves], moment, ranked)
            drills.setdefault((deal.entry.hand, card.held, card.laid, card.score), drill)
    return list(drills.values())


def drill_after(entry: Entry, played: str) -> CardDrill:
    """The turn that follows those cards in a deal. It is an InputError if I have no card to lay."""
    play, rules, at_lead = with_play(entry, played).play, entry.rules, position_at_lead(entry)
    assert play
    moment = play.moment()
    position = at_lead and at_lead.after(*moment.pegged)
    if rules.players > 2 or not moment.playable or max(position or [0]) >= rules.target:
        raise InputError("You have no card to choose at that point of a two-player game.")
    opponent = opponent_from(entry.opponent or DEFAULT_OPPONENT, rules, position is not None)
    ranked = rank_cards(moment.turn, moment.playable, opponent, position, entry.by or USUAL_BY)
    return CardDrill(entry, play.own, play.plays, moment, ranked)


def _some_choice(random: Random, opponent: Opponent, wanted: Wanted) -> CardDrill | None:
    """Deals, with me as player 0, and plays up to one of my first three choices."""
    rules, role, position = opponent.rules, random.choice(wanted.roles), wanted.positions()
    state = GameState(rules, first_dealer=int(role == "pone"), scores=position or (0, 0))
    referee = Referee(
        state, [player_from(opponent.name, by_tables=False)] * 2, random.getrandbits(32)
    )
    passed = random.randrange(rules.kept - 1)
    state.apply(referee.next_move())
    while state.phase in ("throw", "play"):
        if state.phase == "play" and state.player == 0 and len(set(map(rank_of, state.legal))) > 1:
            if not passed:
                return _drill_at(state, opponent, role, position, wanted.by)
            passed -= 1
        state.apply(referee.next_move())
    return None


def _drill_at(
    state: GameState, opponent: Opponent, role: Role, before: Position | None, by: str
) -> CardDrill:
    """`before` is the score when the cards were dealt."""
    view = state.view(Random(0))
    assert view.starter is not None
    keep = turn_of(view).keep
    own = OwnCards(
        [*map(as_written, keep)], [*map(as_written, view.thrown)], as_written(view.starter)
    )
    play = follow_play(read_moves(play_text(state.events)), own, [role], opponent.rules)
    moment, position = play.moment(), before and Position(*view.scores)
    hand = Hand(tuple(sorted(keep + view.thrown)))
    entry = Entry(0, opponent.rules, hand, role, before, view.thrown, own.starter)
    ranked = rank_cards(moment.turn, moment.playable, opponent, position, by)
    return CardDrill(entry, own, play.plays, moment, ranked)


def _is_wanted(drill: CardDrill, wanted: Wanted) -> bool:
    ranked = drill.ranked
    point = POINT * PLAYED_FOR[ranked.by].prizes[0]
    lost = [loss / point for loss in ranked.by_losses] if ranked.by_losses else ranked.point_losses
    greedy = rank_of(CasualPlayer().play(drill.moment.view))
    if wanted.instructive and lost[ranked.ranks.index(greedy)] < INSTRUCTIVE:
        return False
    if wanted.close:
        return min((loss for loss in lost if loss), default=99) <= CLOSE
    return max(lost) >= _WORTH_ASKING
