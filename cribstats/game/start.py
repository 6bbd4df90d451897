"""A game that starts from a position, perhaps with a given hand, throw and starter."""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

from cribstats.cards import Card, Hand, card_of, rank_of, suit_of
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import Player, View
from cribstats.notation import Written, starters_meant
from cribstats.position import Position
from cribstats.rules import Role, Rules


class Start(NamedTuple):
    """As the first player sees it."""

    position: Position | None = None
    role: Role | None = None  # None if the deal is cut for
    hand: Hand | None = None
    throw: tuple[Card, ...] | None = None
    starter: Written | None = None

    def told(self) -> dict[str, str | None]:
        """As a user would write it."""
        position, role, hand, throw, _ = self
        return {
            "score": position and (position.text(role) if role else "{}-{}".format(*position)),
            "role": role,
            "cards": hand and str(hand),
            "discard": hand.text(throw) if hand and throw else None,
        }


def referee_from(start: Start, rules: Rules, players: Sequence[Player], seed: str) -> Referee:
    """The other cards depend on the seed alone, so two throws can be tried on the same ones."""
    decks, throw = first_deal(start, rules, Random(f"{seed}/first deal"))
    if throw:
        players = [_ThrowsFirst(players[0], throw), *players[1:]]
    return Referee(state_at(start, rules), players, seed, decks)


def state_at(start: Start, rules: Rules, claimers: Collection[int] = ()) -> GameState:
    dealer = None if start.role is None else rules.players - 1 - rules.seats.index(start.role)
    return GameState(rules, first_dealer=dealer, scores=start.position, claimers=claimers)


def first_deal(start: Start, rules: Rules, random: Random) -> tuple[list[list[Card]], list[Card]]:
    """The decks that script the game, which are none without a hand; and the throw, with suits."""
    if start.role is None or start.hand is None:
        return [], []
    real = dict(zip(start.hand.cards, _with_suits(start.hand, rules, random), strict=True))
    rest = [card for card in range(52) if card not in real.values()]
    cut = []
    if start.starter:
        cut = [random.choice([card for card in starters_meant(start.starter) if card in rest])]
        rest.remove(cut[0])
    deck = random.sample(rest, rules.deck_size - rules.dealt - len(cut)) + cut
    at = rules.seats.index(start.role) * rules.dealt
    deck[at:at] = real.values()
    return [deck], [real[card] for card in start.throw or ()]


def _with_suits(hand: Hand, rules: Rules, random: Random) -> Sequence[Card]:
    """Ranks alone get any suits that allow no flush, as the analysis takes them to have."""
    while not hand.suited:
        suits = {rank_of(card): random.sample(range(4), 4) for card in hand.cards}
        cards = [card_of(rank_of(card), suits[rank_of(card)].pop()) for card in hand.cards]
        if all(list(map(suit_of, cards)).count(suit) < rules.kept for suit in range(4)):
            return cards
    return hand.cards


class _ThrowsFirst:
    """A player whose first throw is made for it."""

    def __init__(self, player: Player, throw: list[Card]) -> None:
        self._player, self._throw = player, throw

    def discard(self, view: View) -> Sequence[Card] | str:
        throw, self._throw = self._throw, []
        return throw or self._player.discard(view)

    def play(self, view: View) -> Card | str:
        return self._player.play(view)
