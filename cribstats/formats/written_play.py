"""Follows a play as a player wrote it down, and says why it is impossible if it is."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from cribstats.cards import PIPS, RANKS, Rank
from cribstats.errors import PlayError
from cribstats.notation import Cards, Written, card_name, read_cards
from cribstats.rules import Rules
from cribstats.scoring.play import playable_ranks
from cribstats.scoring.turns import Play


class Laid(NamedTuple):
    """One card of the play, or a go."""

    player: str
    card: str  # "go" for a player who could not play
    count: int  # type: ignore[assignment]
    points: int
    combinations: tuple[tuple[str, int], ...]


def seat_names(rules: Rules) -> list[str]:
    """The roles, with the two pones of a larger table numbered."""
    return [
        f"pone {rules.seats[: seat + 1].count(role)}" if rules.seats.count(role) > 1 else role
        for seat, role in enumerate(rules.seats)
    ]


def read_moves(played: Cards) -> list[Written | None]:
    """The cards in order, with None for each go."""
    items = [played] if isinstance(played, str) else list(played)
    if not all(isinstance(item, str) for item in items):
        return [move for item in items for move in _read_item(item)]
    return _read_item(" ".join(map(str, items)))


class Replay:
    """A play so far. With `seat`, the cards of that player are known and are checked too."""

    def __init__(
        self, rules: Rules, seat: int | None, keep: Sequence[Written], seen: Sequence[Written]
    ) -> None:
        self.play, self.seat, self.held = Play(rules), seat, list(keep)
        self.plays: list[Laid] = []
        self.laid: list[tuple[int, Rank]] = []
        self.names = seat_names(rules)
        self._known = [*keep, *seen]
        self._said_go_at = [0] * rules.players  # the lowest such count, or 0

    def follow(self, moves: Sequence[Written | None]) -> None:
        for move in moves:
            if move is not None:
                self._lay(move)
            elif self._go_is_news():
                self._go()

    @property
    def points(self) -> dict[str, int]:
        return {name: sum(p.points for p in self.plays if p.player == name) for name in self.names}

    @property
    def playable(self) -> list[Written]:
        """My cards that fit the count."""
        return [card for card in self.held if self.play.fits(card[0])]

    def _go_is_news(self) -> bool:
        """People also write go after 31, or for a player with no cards, which changes nothing."""
        play = self.play
        if playable_ranks(play.count) < 13:
            return True
        just_ended = self.plays and not play.count and self.plays[-1].card != "go"
        if play.over or not all(play.left) or just_ended:
            return False
        raise PlayError(f"Nobody can say go at a count of {play.count}: every card fits.")

    def _go(self, before: str = "") -> None:
        play, seat, count = self.play, self.play.turn, self.play.count
        if seat == self.seat and self.playable:
            raise PlayError(
                f"You cannot say go at {count}{before}: your {card_name(self.playable[0])} fits, "
                "and a player who can play must."
            )
        self._said_go_at[seat] = min(self._said_go_at[seat] or count, count)
        self.plays.append(Laid(self.names[seat], "go", count, 0, ()))
        if play.go() is not None:
            at = max(at for at, laid in enumerate(self.plays) if laid.card != "go")
            last = self.plays[at]
            scored = (*last.combinations, ("go", 1))
            self.plays[at] = last._replace(points=last.points + 1, combinations=scored)

    def _lay(self, card: Written) -> None:
        play, name, rank = self.play, card_name(card), card[0]
        while not play.over and (
            not play.fits(rank) or (play.turn == self.seat and not self.playable)
        ):
            self._go(f" ({name} does not fit)")
        if play.over:
            reason = "every card has been laid"
            if any(play.left):
                reason = "in the five-card game it ends at the first 31 or go"
            raise PlayError(f"{name} comes after the play is over: {reason}.")
        seat, who = play.turn, self.names[play.turn]
        if seat == self.seat:
            name = self._from_my_hand(card)
        else:
            self._from_the_pack(card, who)
        if (count := self._said_go_at[seat]) and rank < playable_ranks(count):
            raise PlayError(
                f"{who.capitalize()} cannot hold {name}: it would have fitted when {who} said go "
                f"at {count}."
            )
        count = play.count + PIPS[rank]
        scored = tuple(play.lay(rank))
        self.laid.append((seat, rank))
        self.plays.append(Laid(who, name, count, sum(points for _, points in scored), scored))

    def _from_my_hand(self, card: Written) -> str:
        rank, suit = card
        for own in self.held:
            if own[0] == rank and (None in (suit, own[1]) or suit == own[1]):
                self.held.remove(own)
                return card_name(own if suit is None else card)
        raise PlayError(
            f"{card_name(card)} falls on your turn at a count of {self.play.count}, but you hold "
            f"{' '.join(map(card_name, self.held))}. Check the order, your role, and each go."
        )

    def _from_the_pack(self, card: Written, who: str) -> None:
        name = card_name(card)
        if card[1] is not None and card in self._known:
            place = "in your hand" if card in self.held else "already laid or seen"
            hint = " If a go is missing before it, write it." * (card in self.held)
            raise PlayError(f"{name} falls to {who}, but it is {place}.{hint}")
        self._known.append(card)
        if Counter(rank for rank, _ in self._known)[card[0]] > 4:
            raise PlayError(f"{name} would be a fifth {RANKS[card[0]]}, and a pack has four.")


def _read_item(item: Any) -> list[Written | None]:
    if not isinstance(item, str):
        return [*read_cards([item])]
    moves: list[Written | None] = []
    for part in re.split("go", item, flags=re.IGNORECASE):
        moves += [*read_cards(part), None]
    return moves[:-1]
