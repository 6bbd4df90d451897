"""Makes drills: throws and cards to practise on, from random deals or from logged mistakes."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from cribstats.analysis.card_advice import RankedCards, rank_cards
from cribstats.analysis.discard import value_throws
from cribstats.analysis.ranking import losses, ties_for_best
from cribstats.cards import Hand, rank_of, ranks_of
from cribstats.coaching.deal_review import Decision, position_at_lead
from cribstats.coaching.grades import POINT
from cribstats.errors import InputError
from cribstats.formats.decision_log import Cells, cells_of
from cribstats.formats.play_notation import play_text
from cribstats.formats.reading.entries import Entry, with_play
from cribstats.formats.written_play import Moment, WrittenPlay
from cribstats.game.opponents import opponent_from
from cribstats.game.players import CasualPlayer, player_from
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.notation import as_written
from cribstats.position import Position
from cribstats.rules import DEFAULT_OPPONENT, Role, Rules
from cribstats.stakes import PLAYED_FOR, USUAL_BY

_CLOSE = 0.25  # points between the best choice and the next
_INSTRUCTIVE = 0.25  # points lost by just taking the most at once
_WORTH_ASKING = 0.25  # points between the best card and the worst
_MOST_TRIES = 60  # after so many dull deals, any card will do


class Wanted(NamedTuple):
    """What kind of drills to set."""

    rules: Rules
    roles: Sequence[Role]
    position: Position | None = None
    late: bool = False  # each has a score of its own, near the end of a game
    close: bool = False
    instructive: bool = False
    opponent: str = DEFAULT_OPPONENT
    by: str = USUAL_BY

    def score(self, random: Random) -> Position | None:
        """Returns the game score at which to set a drill: `position`, or if `late` a random close
        score near the end of the game, where the score matters most."""
        if not self.late:
            return self.position
        target = self.rules.target
        own = random.randrange(target - 30, target)
        return Position(own, random.randrange(max(own - 15, 0), min(own + 16, target)))

    def deal(self, hand: Hand, role: Role, position: Position | None) -> Entry:
        entry = Entry(0, self.rules, hand, role, position, source="train")
        return entry._replace(opponent=self.opponent, by=self.by)


class CardDrill(NamedTuple):
    entry: Entry
    play: WrittenPlay  # so far
    moment: Moment
    ranked: RankedCards

    def row_with(self, card: str) -> Cells:
        """Returns the log row that records this drill, with `card` as the player's answer."""
        return cells_of(self.entry, f"{self.play.text()} {card} ...".strip())


def throw_drills(random: Random, wanted: Wanted) -> Iterator[Entry]:
    """Yields random deals on which to practise the throw, without end. `wanted` may limit them to
    close decisions, or to those where keeping the best hand is a mistake."""
    opponent = opponent_from(wanted.opponent, wanted.rules)
    while True:
        hand = Hand(tuple(sorted(random.sample(range(52), wanted.rules.dealt))))
        role = random.choice(wanted.roles)
        figures = value_throws(hand, role, opponent).figures
        lost = losses(figures["total"])
        if wanted.close and lost[lost > 0].min(initial=99) > _CLOSE:
            continue
        if not wanted.instructive or lost[ties_for_best(figures["hand"])].min() >= _INSTRUCTIVE:
            yield wanted.deal(hand, role, wanted.score(random))


def card_drills(random: Random, wanted: Wanted) -> Iterator[CardDrill]:
    """Yields random turns of the play on which to practise choosing a card, of the kind `wanted`.
    It stops only if many deals in a row offer no choice, as when the game is about to end."""
    tries = 0
    while tries < 3 * _MOST_TRIES:
        tries += 1
        drill = _some_choice(random, wanted)
        if drill and (tries > _MOST_TRIES or _is_wanted(drill, wanted)):
            tries = 0
            yield drill


def throw_again(entry: Entry) -> Entry:
    """Turns a logged deal into a drill of the throw, so that the player can try it again. It keeps
    the hand, role and score, and drops the throw and all that followed."""
    bare = Entry(0, entry.rules, entry.hand, entry.role, entry.position, source="train")
    return bare._replace(opponent=entry.opponent or DEFAULT_OPPONENT, by=entry.by or USUAL_BY)


def drill_after(entry: Entry, played: str) -> CardDrill:
    """Returns a drill of choosing my next card in a deal, once the cards in `played` are laid.
    Raises InputError if I have no card to lay then, or there are more than two players."""
    entry = throw_again(entry)._replace(throw=entry.throw, starter=entry.starter)
    play, rules, at_lead = with_play(entry, played).play, entry.rules, position_at_lead(entry)
    assert play
    moment = play.moment()
    position = at_lead and at_lead.after(*moment.pegged)
    if rules.players > 2 or not moment.playable or max(position or [0]) >= rules.target:
        raise InputError("You have no card to choose at that point of a two-player game.")
    opponent = opponent_from(entry.opponent, rules, position is not None)
    ranked = rank_cards(moment.turn, moment.playable, opponent, position, entry.by)
    return CardDrill(entry, play, moment, ranked)


def drill_at(entry: Entry, number: int) -> CardDrill:
    """Returns a drill that replays my choice of card `number` in a logged deal, counting both
    players' cards from 1. Raises InputError if I did not lay that card."""
    plays = entry.play.plays if entry.play else []
    cards = [at for at, laid in enumerate(plays) if laid.card != "go"]
    mine = [str(n) for n, at in enumerate(cards, 1) if plays[at].player == entry.role]
    if not entry.play or str(number) not in mine:
        yours = f"Yours are cards {', '.join(mine)}." if mine else "It records none of yours."
        raise InputError(f"You did not lay card {number} of that deal. {yours}")
    return drill_after(entry, entry.play.text(cards[number - 1]))


def drills_from(mistakes: Sequence[Decision], of_cards: bool) -> Iterator[Entry | CardDrill]:
    """Yields a drill for each distinct mistake, so that the player can try it again: for mistakes
    in the play if `of_cards`, and otherwise for those in the throw."""
    seen = set()
    for entry, _, _, turn in mistakes:
        choice = throw_again(entry), turn and (turn.held, turn.laid)
        if bool(turn) == of_cards and choice not in seen:
            seen.add(choice)
            yield drill_after(entry, turn.laid) if turn else choice[0]


def _some_choice(random: Random, wanted: Wanted) -> CardDrill | None:
    """Plays a random deal up to one of my first few choices of card, and returns it as a drill. It
    returns None if the play ends before that choice comes."""
    rules, role, position = wanted.rules, random.choice(wanted.roles), wanted.score(random)
    state = GameState(rules, first_dealer=int(role == "pone"), scores=position or (0, 0))
    name = opponent_from(wanted.opponent, rules, position is not None).name
    referee = Referee(state, [player_from(name, by_tables=False)] * 2, random.getrandbits(32))
    to_pass = random.randrange(rules.kept - 1)
    state.apply(referee.next_move())
    while state.phase in ("throw", "play"):
        is_mine = state.phase == "play" and state.player == 0
        is_choice = is_mine and len(set(ranks_of(state.legal))) > 1
        if is_choice and not to_pass:
            view = state.view(random)
            assert view.starter is not None
            hand = Hand(tuple(sorted(turn_of(view).keep + view.thrown)))
            entry = wanted.deal(hand, role, position)
            entry = entry._replace(throw=view.thrown, starter=as_written(view.starter))
            return drill_after(entry, play_text(state.events))
        to_pass -= is_choice
        state.apply(referee.next_move())
    return None


def _is_wanted(drill: CardDrill, wanted: Wanted) -> bool:
    ranked = drill.ranked
    point = POINT * PLAYED_FOR[ranked.by].prizes[0]
    lost = [loss / point for loss in ranked.by_losses] if ranked.by_losses else ranked.point_losses
    greedy = rank_of(CasualPlayer().play(drill.moment.view))
    if wanted.instructive and lost[ranked.ranks.index(greedy)] < _INSTRUCTIVE:
        return False
    if wanted.close:
        return min((loss for loss in lost if loss), default=99) <= _CLOSE
    return max(lost) >= _WORTH_ASKING
