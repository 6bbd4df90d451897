"""Finds the next move of a game: by shuffling the pack, or by asking a player."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random

from cribstats.cards import NAMES, Card, Hand, card_text
from cribstats.errors import CardError, PlayError, quoted
from cribstats.game.events import Event, Game
from cribstats.game.moves import Claim, Cut, Deal, Go, Lay, Move, Throw
from cribstats.game.state import GameState
from cribstats.game.view import Claimer, Player, View
from cribstats.notation import Cards, could_mean, parse_cards, parse_choice, read_cards
from cribstats.rules import VARIANTS


class Referee:
    """`players` may have None for one whose moves the caller makes. `decks` script the deals."""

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
        """Makes every move to the end of the game. `watch` sees each event as it happens."""
        state = self._state
        while state.phase != "over":
            events = state.apply(self.next_move())
            if watch:
                for event in events:
                    watch(event)
        return state.result()

    def next_move(self) -> Move:
        """A legal move. A player's illegal answer is a PlayError that names the player."""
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
    """The move of the player whose turn it is. An illegal answer is a PlayError."""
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
            f"but may lay only {card_text(legal)}."
        )
    return Lay(legal[legal.index(answer)])  # a plain integer, whatever the answer was


def throw_by(player: Player, view: View) -> tuple[Card, ...]:
    """The player's throw, low card first. An illegal one is a PlayError."""
    answer, hand, size = player.discard(view), view.hand, VARIANTS[view.variant].thrown
    chosen: list[object] = list(answer) if isinstance(answer, Iterable) else []
    if chosen and all(isinstance(part, str) for part in chosen):
        with suppress(CardError):
            chosen = list(
                parse_choice(answer if isinstance(answer, str) else map(str, chosen), Hand(hand))
            )
    throw = tuple([card for card in hand if card in chosen])
    if not len(throw) == len(chosen) == size:
        raise PlayError(
            f"{type(player).__name__} threw {quoted(answer)}, which is not {size} of "
            f"the cards {hand} ({card_text(hand)})."
        )
    return throw
