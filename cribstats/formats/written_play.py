"""Applies a play, as a player wrote it down, to a game, and says why it is impossible if it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from cribstats.analysis.pegging.turn import Turn
from cribstats.cards import RANKS, Card, Rank, card_of, ranks_of
from cribstats.errors import PlayError
from cribstats.game.events import Event, GoPoint
from cribstats.game.moves import Go, Lay
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.notation import Written, card_name
from cribstats.rules import Role, Rules
from cribstats.scoring.play import playable_ranks


class Laid(NamedTuple):
    """One card of the play, or a go."""

    player: str
    card: str  # "go" for a player who could not play
    count: int  # type: ignore[assignment]
    points: int
    combinations: tuple[tuple[str, int], ...]


class OwnCards(NamedTuple):
    """What the writer knew before the play began. Any part may be missing."""

    keep: list[Written]
    throw: list[Written]
    starter: Written | None

    @property
    def written(self) -> list[Written]:
        return [*self.keep, *self.throw, *([self.starter] if self.starter else [])]

    def as_cards(self, others: Sequence[Card] = ()) -> "_Cards":
        """A card that lacks its suit is given one that none of these or the `others` has."""
        suited = tuple(card_of(rank, suit) for rank, suit in self.written if suit is not None)
        spare = [card for card in range(52) if card not in (*suited, *others)]
        cards = []
        for rank, suit in self.written:
            cards.append(_take(spare, rank) if suit is None else card_of(rank, suit))
        kept, thrown = len(self.keep), len(self.keep) + len(self.throw)
        starter = cards[-1] if self.starter else None
        return _Cards(tuple(cards[:kept]), tuple(cards[kept:thrown]), starter, suited)


class _Cards(NamedTuple):
    keep: tuple[Card, ...]
    throw: tuple[Card, ...]
    starter: Card | None
    suited: tuple[Card, ...]  # those whose suits were written


def _take(pack: list[Card], rank: Rank) -> Card:
    return pack.pop(ranks_of(pack).index(rank))


class WrittenPlay:
    """A play so far. With `seat`, the writer sits there, and their cards are checked too."""

    def __init__(self, rules: Rules, seat: int | None, own: OwnCards) -> None:
        keep, throw, starter, _ = own.as_cards()
        self.state = GameState.at_the_lead(rules, seat, keep, throw, starter)
        self.seat = seat
        self.plays: list[Laid] = []
        self._names = rules.seat_names
        self._held = dict(zip(keep, own.keep, strict=True))  # my cards, and how each was written
        self._own, self._known = own, own.written
        self._my_laid: list[Written] = []  # with any suit that the hand or the play gives
        self._shown: list[Card] = []  # by the others, with their suits
        self._said_go_at = [0] * rules.players  # the lowest such count, or 0

    def follow(self, moves: Sequence[Written | None]) -> None:
        for move in moves:
            if move is not None:
                self._lay(move)
            elif self._go_is_news():
                self._go()

    @property
    def points(self) -> dict[str, int]:
        return {name: sum(p.points for p in self.plays if p.player == name) for name in self._names}

    @property
    def is_my_turn(self) -> bool:
        return self.state.phase == "play" and self.state.seat == self.seat

    @property
    def playable(self) -> list[Written]:
        """On my turn, my cards that fit the count."""
        return [written for card, written in self._held.items() if card in self.state.legal]

    def turn(self) -> Turn:
        """What I know on my turn, with just the suits that have been written."""
        own = self._own._replace(keep=[*self._held.values(), *self._my_laid])
        cards = own.as_cards(self._shown)._asdict()
        return replace(turn_of(self.state.view(Random(0))), **cards, shown=tuple(self._shown))

    def _go_is_news(self) -> bool:
        """People also write go after 31, or for a player with no cards, which changes nothing."""
        play = self.state.play
        if playable_ranks(play.count) < 13:
            return True
        just_ended = self.plays and not play.count and self.plays[-1].card != "go"
        if play.over or not all(play.left) or just_ended:
            return False
        raise PlayError(f"Nobody can say go at a count of {play.count}: every card fits.")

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
        if self.is_my_turn:
            card = self._from_my_hand(written)
            as_held = self._held.pop(card)
            if as_held[1] is None:
                self._note_suit(written)
            self._my_laid.append(as_held if written[1] is None else written)
            name = card_name(self._my_laid[-1])
        else:
            card = self._from_the_pack(written)
        self._write_down(self.state.apply(Lay(card)), name)

    def _i_must_say_go(self) -> bool:
        return self.is_my_turn and not self.playable

    def _from_my_hand(self, written: Written) -> Card:
        rank, suit = written
        for card, (held_rank, held_suit) in self._held.items():
            if held_rank == rank and (None in (suit, held_suit) or suit == held_suit):
                return card
        held = " ".join(map(card_name, self._held.values()))
        raise PlayError(
            f"{card_name(written)} falls on your turn at a count of {self.state.play.count}, but "
            f"you hold {held}. Check the order, your role, and each go."
        )

    def _from_the_pack(self, written: Written) -> Card:
        """Another player's card. If no suit was written, any will do for the play."""
        (rank, suit), name, who = written, card_name(written), self._names[self.state.seat]
        if suit is not None and written in self._known:
            held = written in self._held.values()
            place = "in your hand" if held else "already laid or seen"
            hint = " If a go is missing before it, write it." * held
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

    def _note_suit(self, written: Written) -> None:
        """The play gives the suit of a card that my hand listed by its rank alone."""
        if written[1] is not None:
            if written in self._known:
                raise PlayError(
                    f"{card_name(written)} falls to you, but it is already laid or seen."
                )
            self._known[self._known.index((written[0], None))] = written

    def _write_down(self, events: Sequence[Event], name: str) -> None:
        """A point for the go is shown beside the card that earned it."""
        for event in events:
            if isinstance(event, GoPoint):
                at = max(at for at, laid in enumerate(self.plays) if laid.card != "go")
                last = self.plays[at]
                scored = (*last.combinations, ("go", event.points))
                self.plays[at] = last._replace(
                    points=last.points + event.points, combinations=scored
                )
            else:
                who = self._names[event.player]
                self.plays.append(Laid(who, name, event.count, event.points, event.combinations))


def follow_play(
    moves: Sequence[Written | None], own: OwnCards, roles: Sequence[Role], rules: Rules
) -> WrittenPlay:
    """The play, from the seat that `roles` and my cards allow: the one on turn, if several do.

    If none does, the PlayError is that of the seat in which the play got furthest.
    """
    seats = [seat for seat, role in enumerate(rules.seats) if role in roles]
    fitting, faults = [], []
    for seat in seats if own.keep else [None]:
        written = WrittenPlay(rules, seat, own)
        try:
            written.follow(moves)
            fitting.append(written)
        except PlayError as fault:
            faults.append((len(written.plays), fault))
    if not fitting:
        raise max(faults, key=lambda found: found[0])[1]
    return max(fitting, key=lambda written: written.state.seat == written.seat)
