"""Applies a play, as a player wrote it down, to a game, and says why it is impossible if it is.

People leave gos out, and repeat them. So where the plain reading of a play breaks the rules,
the other readings are tried.
"""

from collections import Counter, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from cribstats.analysis.pegging import Turn
from cribstats.cards import RANKS, Card, card_of, ranks_of
from cribstats.errors import PlayError
from cribstats.formats.play_notation import Call, Forgotten, Move, Speaker, Speakers, is_card
from cribstats.game.events import Event, Go, Lay
from cribstats.game.state import GameState
from cribstats.game.view import View, turn_of
from cribstats.notation import Written, card_name, card_names, could_be_the_same
from cribstats.rules import Role, Rules
from cribstats.scoring.play import playable_ranks

_MOST_READINGS = 200  # of one play, before it is refused


class PlacedCards(NamedTuple):
    keep: tuple[Card, ...]
    throw: tuple[Card, ...]
    starter: Card | None
    suited: tuple[Card, ...]  # those whose suits were written


class OwnCards(NamedTuple):
    """The cards that the writer knew before the play. Any part, or any suit, may be missing."""

    keep: list[Written]
    throw: list[Written]
    starter: Written | None

    @property
    def written(self) -> list[Written]:
        return [*self.keep, *self.throw, *([self.starter] if self.starter else [])]

    def placed(self, others: Sequence[Card] = ()) -> PlacedCards:
        """Returns the keep, throw and starter as card integers, which the game and analysis need.

        A card written with no suit is given one that makes it differ from the rest and from
        `others`.
        """
        suited = tuple(card_of(rank, suit) for rank, suit in self.written if suit is not None)
        spare = [card for card in range(52) if card not in (*suited, *others)]
        cards = [
            spare.pop(ranks_of(spare).index(rank)) if suit is None else card_of(rank, suit)
            for rank, suit in self.written
        ]
        kept, thrown = len(self.keep), len(self.keep) + len(self.throw)
        starter = cards[-1] if self.starter else None
        return PlacedCards(tuple(cards[:kept]), tuple(cards[kept:thrown]), starter, suited)


class Laid(NamedTuple):
    """One card of the play, or a go."""

    player: str
    card: str  # "go" for a player who could not play
    count: int  # type: ignore[assignment]
    points: int
    combinations: tuple[tuple[str, int], ...]


class Moment(NamedTuple):
    """All that the writer knew at one turn of theirs, and nothing that came later."""

    turn: Turn
    view: View  # but for the scores
    held: tuple[Written, ...]
    playable: tuple[Written, ...]
    pegged: tuple[int, ...]  # so far, by side: the writer's first
    moves: int  # how many of `plays` came before

    @property
    def is_choice(self) -> bool:
        return len(self.turn.playable) > 1


class WrittenPlay:
    """A written play, followed move by move. The writer ("I") sits at `seat`, if known."""

    def __init__(self, rules: Rules, seat: int | None, own: OwnCards) -> None:
        keep, throw, starter, _ = own.placed()
        self.state = GameState.at_the_lead(rules, seat, keep, throw, starter)
        self.seat = seat
        self.plays: list[Laid] = []
        self.my_cards: list[tuple[Moment, Written]] = []  # each that I laid, as my hand names it
        self.doubts: list[int] = []  # the moves that could have been read otherwise
        self.breaks_off = False  # where a card is forgotten
        self.cards_left_out = 0  # those that are written after that
        self._names = rules.seat_names
        self._held = dict(zip(keep, own.keep, strict=True))  # my cards, and how each was written
        self.own, self._known = own, own.written
        self._my_laid: list[Written] = []  # with any suit that the hand or the play gives
        self._shown: list[Card] = []  # by the others, with their suits
        self._said_go_at = [0] * rules.players  # the lowest such count, or 0
        self._speakers = Speakers(rules, seat)

    def follow(self, moves: Sequence[Move], otherwise: Collection[int] = ()) -> None:
        """Applies the written moves to the game, and raises PlayError at one that breaks the rules.

        `otherwise` has the indexes of ambiguous moves to read the less obvious way: a go there is
        skipped as a repeat, and a card there is taken to follow a go that was left out.
        """
        for at, move in enumerate(moves):
            if self._is_doubtful(move):
                self.doubts.append(at)
            if isinstance(move, Forgotten):
                self.breaks_off, self.cards_left_out = not self.state.play.over, move.later
            elif isinstance(move, Call):
                self._check(move, moves[at - 1])
            elif isinstance(move, Speaker):
                self._speakers.speaking = move
            elif move == "end":
                self._end_the_count()
            elif move == "go":
                if at not in otherwise and self._go_is_news():
                    self._go()
            else:
                if at in otherwise:
                    self._go()
                self._lay(move)

    @property
    def points(self) -> dict[str, int]:
        return {name: sum(p.points for p in self.plays if p.player == name) for name in self._names}

    @property
    def player(self) -> str | None:
        """The seat name, such as "pone", of the player who wrote the play down, or None if it is
        not known."""
        return None if self.seat is None else self._names[self.seat]

    @property
    def turn(self) -> str | None:
        """The seat name, such as "pone", of the player on turn, or None once the play is over."""
        return None if self.state.play.over else self._names[self.state.play.turn]

    @property
    def is_my_turn(self) -> bool:
        return self.state.phase == "play" and self.state.seat == self.seat

    @property
    def playable(self) -> list[Written]:
        """The cards that the player who wrote the play down may lay now, if it is their turn."""
        return [written for card, written in self._held.items() if card in self.state.legal]

    def text(self, moves: int | None = None) -> str:
        """Returns the pegging as text for a log, such as "7 8 K go", or only its first `moves`."""
        return " ".join(laid.card for laid in self.plays[:moves])

    def moment(self) -> Moment:
        """Returns what the player who wrote the play down knows at this point in the pegging.

        A card is advised on or graded from this. Only the suits that were written count as known.
        """
        view = self.state.view(Random(0), self.seat)
        own = self.own._replace(keep=[*self._held.values(), *self._my_laid])
        keep, throw, starter, suited = own.placed(self._shown)
        turn = replace(turn_of(view), keep=tuple(sorted(keep)), throw=throw, starter=starter)
        turn = replace(turn, suited=suited, shown=tuple(self._shown), on_turn=self.is_my_turn)
        held = tuple(self._held.values())
        return Moment(turn, view, held, tuple(self.playable), view.scores, len(self.plays))

    def _is_doubtful(self, move: Move) -> bool:
        """Whether a written move is ambiguous, so that a second reading may be worth trying.

        A go may only repeat an earlier go, and a card may follow a go that was left out.
        """
        play = self.state.play
        if play.over or playable_ranks(play.count) == 13:
            return False
        if move == "go":
            return play.live != play.left and self.plays[-1].card != "go"
        if not is_card(move) or self.is_my_turn:
            return False
        return play.fits(move[0]) and sum(map(bool, play.live)) > 1

    def _go_is_news(self) -> bool:
        """Whether a written "go" is to be applied as a move, or else skipped as a mere remark.

        It is skipped if the count has just ended, or if any card would fit and a player has none
        left. Otherwise, a go where any card would fit raises PlayError.
        """
        play = self.state.play
        if playable_ranks(play.count) < 13:
            return True
        if play.over or not all(play.left) or (self.plays and not play.count):
            return False
        raise PlayError(f"Nobody can say go at a count of {play.count}: every card fits.")

    def _end_the_count(self) -> None:
        if (count := self.state.play.count) and playable_ranks(count) == 13:
            raise PlayError(
                f"The count is written as ending at {count}, after {self.plays[-1].card}, but any "
                "card would fit. Is one missing?"
            )
        while playable_ranks(self.state.play.count) < 13:
            self._go(" (the count is written as ending there)")

    def _check(self, call: Call, before: Move) -> None:
        """Raises PlayError if the count or points written after a card, as in "(15-2)", are wrong.

        If the points include one for the go, it ends the count. `before` is the move written just
        before.
        """
        if not self.plays:
            raise PlayError("A count or some points are written before any card.")
        laid = self.plays[self._last_card()]
        card = laid.card
        if isinstance(before, Speaker):
            self._speakers.check(self._names.index(laid.player), card)
        if before == "go" and call in ((1, None), (None, 1)):
            call = Call(laid.count, laid.points + (self.state.play.count > 0))
        if call.total not in (None, laid.count):
            raise PlayError(f"{card} makes a count of {laid.count}, but {call.total} is written.")
        for_go = sum(points for name, points in laid.combinations if name in ("go", "last card"))
        could_be_go = playable_ranks(self.state.play.count) < 13
        if could_be_go and call.points == laid.points + 1:
            self._end_the_count()
        elif call.points not in (None, laid.points, laid.points - for_go):
            scores = f"{card} scores {laid.points} at a count of {laid.count}"
            or_the_go = ", or one more with the go" if could_be_go else ""
            raise PlayError(f"{scores}{or_the_go}, but {call.points} is written.")

    def _last_card(self) -> int:
        return max(at for at, laid in enumerate(self.plays) if laid.card != "go")

    def _go(self, why: str = "") -> None:
        seat, count = self.state.seat, self.state.play.count
        if self.playable:
            raise PlayError(
                f"You cannot say go at {count}{why}: your {card_name(self.playable[0])} fits, "
                "and a player who can play must."
            )
        self._said_go_at[seat] = min(self._said_go_at[seat] or count, count)
        self._write_down(self.state.apply(Go()), "go")

    def _lay(self, written: Written) -> None:
        play, name = self.state.play, card_name(written)
        while not play.over and (not play.fits(written[0]) or self._i_must_say_go()):
            self._go(f" ({name} does not fit)")
        if play.over:
            reason = "every card has been laid"
            if any(play.left):
                reason = "in the five-card game it ends at the first 31 or go"
            raise PlayError(f"{name} comes after the play is over: {reason}.")
        self._speakers.check(self.state.seat, name)
        if self.is_my_turn:
            card = self._from_my_hand(written)
            name = card_name(self._my_laid[-1])
        else:
            card = self._from_the_pack(written)
        self._write_down(self.state.apply(Lay(card)), name)

    def _i_must_say_go(self) -> bool:
        return self.is_my_turn and not self.playable

    def _from_my_hand(self, written: Written) -> Card:
        rank, suit = written
        for card, (_, held_suit) in self._held.items():
            if could_be_the_same(written, self._held[card]):
                self.my_cards.append((self.moment(), self._held.pop(card)))
                if held_suit is None and suit is not None:
                    self._learn_suit(written)
                self._my_laid.append((rank, held_suit if suit is None else suit))
                return card
        held = card_names(self._held.values())
        raise PlayError(
            f"{card_name(written)} falls on your turn at a count of {self.state.play.count}, but "
            f"you hold {held}. Check the order, your role, and each go."
        )

    def _learn_suit(self, written: Written) -> None:
        """Records the suit of my card, when the pegging gives it and my hand gave only the rank.

        It raises PlayError if that card has already been seen, so that no card appears twice.
        """
        if written in self._known:
            raise PlayError(f"{card_name(written)} falls to you, but it is already laid or seen.")
        self._known[self._known.index((written[0], None))] = written

    def _from_the_pack(self, written: Written) -> Card:
        """Returns the card that another player lays, or raises PlayError if they cannot hold it.

        A card written with no suit is given a placeholder suit.
        """
        (rank, suit), name, who = written, card_name(written), self._names[self.state.seat]
        if suit is not None and written in self._known:
            held = written in self._held.values()
            place = "in your hand" if held else "already laid or seen"
            hint = " If a go is missing before it, write it." if held else ""
            raise PlayError(f"{name} falls to {who}, but it is {place}.{hint}")
        self._known.append(written)
        if Counter(known for known, _ in self._known)[rank] > 4:
            raise PlayError(f"{name} would be a fifth {RANKS[rank]}, and a pack has four.")
        if (count := self._said_go_at[self.state.seat]) and rank < playable_ranks(count):
            raise PlayError(
                f"{who.capitalize()} cannot hold {name}: it would have fitted when {who} said go "
                f"at {count}."
            )
        if suit is not None:
            self._shown.append(card_of(rank, suit))
        return card_of(rank, suit or 0)

    def _write_down(self, events: Sequence[Event], name: str) -> None:
        """Adds one move's events to `plays`, the list of cards laid and gos with their points.

        `name` is the card's text, or "go". A point for the go is added to the card that earned it.
        """
        for event in events:
            if event.kind == "go point":
                last = self.plays[self._last_card()]
                scored = (*last.combinations, ("go", event.points))
                points = last.points + event.points
                self.plays[self._last_card()] = last._replace(points=points, combinations=scored)
            else:
                who = self._names[event.player]
                self.plays.append(Laid(who, name, event.count, event.points, event.combinations))


class _Refusal(NamedTuple):
    moves_made: int
    error: PlayError


def follow_play(
    moves: Sequence[Move], own: OwnCards, roles: Sequence[Role], rules: Rules
) -> WrittenPlay:
    """Replays written pegging under the rules, and returns the record of who laid and scored what.

    Each seat that has one of `roles` is tried for the writer, who holds `own`. If several fit, one
    that is now on turn is preferred. Gos may be missing or repeated, so the legal reading that
    assumes the fewest such slips is taken. If there is none, it raises the PlayError of the literal
    reading, from the seat where that got furthest.
    """
    seats = [seat for seat, role in enumerate(rules.seats) if role in roles]
    readings: deque[tuple[int | None, tuple[int, ...]]] = deque(
        [(seat, ()) for seat in seats] if own.keep else [(None, ())]
    )
    fitting: list[tuple[int, WrittenPlay]] = []
    literal_faults: list[_Refusal] = []
    for _ in range(_MOST_READINGS):
        if not readings or (fitting and len(readings[0][1]) > fitting[0][0]):
            break
        seat, otherwise = readings.popleft()
        written = WrittenPlay(rules, seat, own)
        try:
            written.follow(moves, otherwise)
            fitting.append((len(otherwise), written))
        except PlayError as fault:
            if not otherwise:
                literal_faults.append(_Refusal(len(written.plays), fault))
            later = [at for at in written.doubts if at > max(otherwise, default=-1)]
            readings += [(seat, (*otherwise, at)) for at in reversed(later)]
    if not fitting:
        raise max(literal_faults, key=lambda found: found.moves_made).error
    return max((written for _, written in fitting), key=lambda each: each.state.seat == each.seat)
