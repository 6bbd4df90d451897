"""Runs a game, from the cut or from a given position, by asking its players for their moves."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from cribstats.cards import NAMES, Card, Hand, card_of, hand_text, rank_of, suit_of
from cribstats.errors import CardError, PlayError, quoted
from cribstats.game.events import Claim, Cut, Deal, Event, Game, Go, Lay, Move, Throw
from cribstats.game.state import GameState
from cribstats.game.view import Claimer, Player, View
from cribstats.notation import (
    Cards,
    Written,
    could_mean,
    parse_cards,
    parse_choice,
    read_cards,
    starters_meant,
)
from cribstats.position import Position
from cribstats.rules import VARIANTS, Role, Rules


class Referee:
    """Finds each move of a game, by shuffling the pack or by asking a player.

    `players` may have None for one whose moves the caller makes. `decks` script the deals.
    """

    def __init__(
        self,
        state: GameState,
        players: Sequence[Player | None],
        seed: int | str | None,
        decks: Iterable[Cards] = (),
    ) -> None:
        self._state, self._players, self._decks = state, players, iter(decks)
        self._shuffler = Random(seed)
        # Streams of their own, so that no player's choices can change the cards to come.
        self._randoms = [Random(self._shuffler.getrandbits(64)) for _ in players]

    def play_out(self, watch: Callable[[Event], None] | None = None) -> Game:
        """Plays the game to its end and returns the result. `watch` is called with each event."""
        state = self._state
        while state.phase != "over":
            events = state.apply(self.next_move())
            if watch:
                for event in events:
                    watch(event)
        return state.result()

    def next_move(self) -> Move:
        """Returns the next move, without making it: a cut, a deal, or the choice of a player.

        An illegal choice raises a PlayError that names the player.
        """
        state, number = self._state, self._state.player
        if number is None:
            return self._cut() if state.phase == "cut" else self._deal()
        player = self._players[number]
        assert player is not None
        return move_of(player, state, self._randoms[number])

    def _cut(self) -> Cut:
        return Cut(tuple(self._shuffler.sample(range(52), len(self._state.cutting))))

    def _deal(self) -> Deal:
        size, scripted = self._state.rules.deck_size, next(self._decks, None)
        if scripted is None:
            return Deal(tuple(self._shuffler.sample(range(52), size)))
        cards, suited = parse_cards(scripted)
        if len(cards) < size or not suited:
            raise CardError(f"A scripted deck needs at least {size} cards, with their suits.")
        return Deal(cards[:size])


def move_of(player: Player, state: GameState, random: Random) -> Move:
    """Asks the player on turn for a claim, a throw or a card. An illegal one is a PlayError."""
    if state.phase == "claim":
        assert isinstance(player, Claimer)
        return Claim(player.claim(state.unclaimed))
    if state.phase == "throw":
        return Throw(throw_by(player, state.view(random)))
    return _checked_card(player, player.play(state.view(random)), state) if state.legal else Go()


def _checked_card(player: Player, answer: Card | str, state: GameState) -> Lay:
    legal = state.legal
    if isinstance(answer, str):
        with suppress(ValueError):  # it is no card, or not just one
            (written,) = read_cards(answer)
            answer = next((card for card in legal if could_mean(written, card)), answer)
    if isinstance(answer, str) or answer not in legal:
        shown = NAMES[int(answer)] if answer in range(52) else quoted(answer)
        raise PlayError(
            f"{type(player).__name__} laid {shown} at a count of {state.play.count}, "
            f"but may lay only {hand_text(legal)}."
        )
    return Lay(legal[legal.index(answer)])  # a plain integer, whatever the answer was


def throw_by(player: Player, view: View) -> tuple[Card, ...]:
    """Asks the player for its throw, and returns it sorted. An illegal one is a PlayError."""
    answer, hand, size = player.discard(view), view.hand, VARIANTS[view.variant].thrown
    chosen: list[object] = list(answer) if isinstance(answer, Iterable) else []
    if chosen and all(isinstance(part, str) for part in chosen):
        with suppress(CardError):
            written = answer if isinstance(answer, str) else map(str, chosen)
            chosen = list(parse_choice(written, Hand(hand)))
    throw = tuple([card for card in hand if card in chosen])
    if not len(throw) == len(chosen) == size:
        raise PlayError(
            f"{type(player).__name__} threw {quoted(answer)}, which is not {size} of "
            f"the cards {hand} ({hand_text(hand)})."
        )
    return throw


class Start(NamedTuple):
    """Where a game starts, as the first player sees it. Whatever is None is left to the game."""

    position: Position | None = None
    role: Role | None = None  # None if the deal is cut for
    hand: Hand | None = None
    throw: tuple[Card, ...] | None = None
    starter: Written | None = None

    def told(self) -> dict[str, str | None]:
        """Returns the starting score, role, cards and discard as text, for a rollout's results."""
        position, role, hand, throw, _ = self
        return {
            "score": position and (position.text(role) if role else "{}-{}".format(*position)),
            "role": role,
            "cards": hand and str(hand),
            "discard": hand.text(throw) if hand and throw else None,
        }


def referee_from(start: Start, rules: Rules, players: Sequence[Player], seed: str) -> Referee:
    """Returns a referee, ready to play a game from the score, role and cards in `start`.

    The deals depend on the seed alone, so the throws that a rollout compares all meet the same
    cards.
    """
    decks, throw = first_deal(start, rules, Random(f"{seed}/first deal"))
    if throw:
        players = [_ThrowsFirst(players[0], throw), *players[1:]]
    return Referee(state_at(start, rules), players, seed, decks)


def state_at(start: Start, rules: Rules, claimers: Collection[int] = ()) -> GameState:
    dealer = None if start.role is None else rules.players - 1 - rules.seats.index(start.role)
    return GameState(rules, first_dealer=dealer, scores=start.position, claimers=claimers)


def first_deal(start: Start, rules: Rules, random: Random) -> tuple[list[list[Card]], list[Card]]:
    """Stacks the deck for a game's first deal, so that the first player is dealt `start.hand`.

    It returns a list of that one deck, for `Referee`, and `start.throw` in the suits that were
    dealt. Both are empty if `start` has no hand or no role.
    """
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
    """Returns the hand's cards with real suits, so that a hand given as ranks can be dealt.

    Missing suits are drawn at random but never allow a flush, as the analysis of ranks assumes
    none.
    """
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
