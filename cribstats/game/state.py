"""A game as it stands. Applying a move to it gives the events that follow."""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import ClassVar, Literal, TypeAlias

from cribstats.cards import CARD_PIPS, JACK, NAMES, Card, hand_text, rank_of, ranks_of
from cribstats.errors import PlayError
from cribstats.game.events import (
    CLAIMED,
    Claim,
    Cut,
    Deal,
    Event,
    Game,
    Go,
    Kind,
    Lay,
    Move,
    Throw,
)
from cribstats.game.view import View
from cribstats.rules import HEELS, MAX_COUNT, Rules
from cribstats.scoring.play import Play, playable_ranks
from cribstats.scoring.show import show_points
from cribstats.stakes import GAME_POINTS

Phase: TypeAlias = Literal["cut", "deal", "throw", "play", "claim", "over"]


class GameState:
    """A game in progress. `phase` says what kind of move is awaited, and `player` whose it is.

    Players are numbered for the whole game, and seats from the dealer's left in each deal.
    `scores` starts the game part-way, and `claimers` count for themselves, under muggins.

    >>> from cribstats.rules import STANDARD
    >>> state = GameState(STANDARD, first_dealer=1)
    >>> [event.kind for event in state.apply(Deal(tuple(range(13))))], state.phase, state.player
    (['deal'], 'throw', 0)
    """

    def __init__(
        self,
        rules: Rules,
        *,
        first_dealer: int | None = None,
        scores: Sequence[int] | None = None,
        claimers: Collection[int] = (),
    ) -> None:
        self.rules = rules
        self.phase: Phase = "cut" if first_dealer is None else "deal"
        self.scores = tuple(scores or (0,) * rules.sides)  # by side
        self.events: list[Event] = []
        self.deal = 0
        self.cutting = list(range(rules.players))  # those who may still deal first
        self._first_dealer = first_dealer or 0
        self._head_start = rules.head_start if scores is None else 0
        self._claimers, self._roles = claimers, rules.seats
        self._due: list[Event] = []  # held back under muggins, until the first is claimed
        self._won = False
        self._clear_the_table(self._first_dealer)

    @classmethod
    def at_the_lead(
        cls,
        rules: Rules,
        seat: int | None = None,
        keep: tuple[Card, ...] = (),
        throw: tuple[Card, ...] = (),
        starter: Card | None = None,
        scores: Sequence[int] | None = None,
    ) -> "GameState":
        """Returns a state at the start of the pegging, for replaying it when hands are unknown.

        Only the cards of `seat`, if it is given, are known. Any other player may lay any card that
        fits, or say go, and there is no show. Each player's number is their seat. Given the
        `scores` before the cut, it pegs his heels too.
        """
        state = cls(rules, first_dealer=rules.players - 1, scores=scores or (0,) * rules.sides)
        state.deal, state.phase, state.starter = 1, "play", starter
        state._hidden = {other for other in range(rules.players) if other != seat}
        if seat is not None:
            state._hands[seat], state._throws[seat] = tuple(sorted(keep)), throw
        state._find_legal()
        if scores and starter is not None:
            state._turn_the_starter()
        if state._won:
            state.phase = "over"
        return state

    @property
    def seat(self) -> int:
        """The seat of the player who is to throw, or to lay a card."""
        return self._to_throw if self.phase == "throw" else self.play.turn

    @property
    def player(self) -> int | None:
        """The number of the player to move, or None if a cut or deal is due or the game is over."""
        if self.phase == "play":
            return self._seated[self.play.turn]
        if self.phase == "claim":
            return self._due[0].player
        return self._seated[self._to_throw] if self.phase == "throw" else None

    @property
    def unclaimed(self) -> Event:
        """The event that a player must now count under muggins, with its points hidden."""
        return self._due[0]._replace(points=0, scores=self.scores, combinations=())

    def view(self, random: Random, seat: int | None = None) -> View:
        """Returns what the player at `seat` may see, from which a strategy chooses its move.

        The default is the seat to throw or lay. `random` is for the player's random choices.
        """
        seat = self.seat if seat is None else seat
        side = self._seated[seat] % self.rules.sides
        scores = self.scores[side:] + self.scores[:side]
        variant, role, hand = self.rules.name, self._roles[seat], self._hands[seat]
        if self.phase == "throw":
            return View(variant, role, seat, scores, hand, random)
        play = self.play
        return View(
            variant, role, seat, scores, hand, random,
            self._throws[seat], self.starter, self._laid, self._pile, play.count, tuple(play.live),
            self.legal if seat == play.turn else (),
        )  # fmt: skip

    def apply(self, move: Move) -> list[Event]:
        """Makes the move, and returns what happened, up to the next move that is awaited.

        A move that the rules do not allow raises PlayError, and changes nothing.
        """
        before = len(self.events)
        phase, make = self._MOVES[type(move)]
        if phase != self.phase:
            awaited = "is over" if self.phase == "over" else f"is waiting for a {self.phase}"
            raise PlayError(f"{move} cannot be applied: the game {awaited}.")
        make(self, *move)
        if self._won or self._due:
            self.phase = "over" if self._won else "claim"
        return self.events[before:]

    def result(self) -> Game:
        """Returns the winner, the scores and the record of a game that is over."""
        rules = self.rules
        winner, skunks = self.scores.index(rules.target), tuple(map(rules.skunks, self.scores))
        points = tuple(
            int(GAME_POINTS.of_game(side == winner, any(skunks))) for side in range(rules.sides)
        )
        return Game(winner, self.scores, skunks, points, self._first_dealer, tuple(self.events))

    def _clear_the_table(self, dealer: int) -> None:
        players = self.rules.players
        self.play = Play(self.rules)
        self.starter: Card | None = None  # fixed by the deal, and hidden until all have thrown
        self.legal: tuple[Card, ...] = ()  # the cards that the player on turn may lay
        self._seated = [(dealer + 1 + seat) % players for seat in range(players)]
        self._hands: list[tuple[Card, ...]] = [()] * players  # by seat: still held
        self._keeps, self._throws = list(self._hands), list(self._hands)
        self._hidden: set[int] = set()
        self._from_pack: tuple[Card, ...] = ()
        self._laid: tuple[tuple[int, Card], ...] = ()
        self._pile: tuple[Card, ...] = ()
        self._to_throw = 0

    def _cut(self, cards: tuple[Card, ...]) -> None:
        if len(set(cards)) != len(cards) or len(cards) != len(self.cutting):
            raise PlayError(f"The cut needs {len(self.cutting)} different cards.")
        cuts, lowest = dict(zip(self.cutting, cards, strict=True)), min(ranks_of(cards))
        for player, card in cuts.items():
            self._happens("cut", player, (card,))
        self.cutting = [player for player in cuts if rank_of(cuts[player]) == lowest]
        if len(self.cutting) == 1:
            self._first_dealer, self.phase = self.cutting[0], "deal"

    def _deal(self, deck: tuple[Card, ...]) -> None:
        rules = self.rules
        if not len(set(deck)) == len(deck) == rules.deck_size:
            raise PlayError(f"A deal needs {rules.deck_size} different cards.")
        dealer = (self._first_dealer + self.deal) % rules.players
        self._clear_the_table(dealer)
        if self._head_start and not self.deal:
            self._happens("head start", self._seated[0], (), self._head_start)
        self.deal, self.phase = self.deal + 1, "throw"
        self._hands = rules.hands_in(deck)
        self._from_pack, self.starter = deck[rules.players * rules.dealt : -1], deck[-1]
        self._happens("deal", dealer, deck)

    def _throw(self, cards: tuple[Card, ...]) -> None:
        seat, size = self._to_throw, self.rules.thrown
        hand = self._hands[seat]
        throw = tuple([card for card in hand if card in cards])
        if not len(throw) == len(cards) == size:
            raise PlayError(f"A throw is {size} of the cards {hand_text(hand)}.")
        keep = tuple([card for card in hand if card not in throw])
        self._hands[seat], self._keeps[seat], self._throws[seat] = keep, keep, throw
        self._happens("throw", self._seated[seat], throw)
        self._to_throw += 1
        if self._to_throw == self.rules.players:
            self._turn_the_starter()

    def _turn_the_starter(self) -> None:
        assert self.starter is not None
        self._happens("starter", self._seated[-1], (self.starter,))
        if rank_of(self.starter) == JACK:
            self._happens("heels", self._seated[-1], (self.starter,), HEELS)
        self._play_on()

    def _lay(self, card: Card) -> None:
        seat, count = self.play.turn, self.play.count + CARD_PIPS[card]
        if card not in self.legal and seat not in self._hidden:
            raise PlayError(f"{NAMES[card]} cannot be laid at a count of {self.play.count}.")
        scored = tuple(self.play.lay(rank_of(card)))
        if seat not in self._hidden:
            hand, at = self._hands[seat], self._hands[seat].index(card)
            self._hands[seat] = hand[:at] + hand[at + 1 :]
        self._laid, self._pile = (*self._laid, (seat, card)), (*self._pile, card)
        points = sum([points for _, points in scored]) if scored else 0
        self._happens("lay", self._seated[seat], (card,), points, count, scored)
        self._play_on()

    def _go(self) -> None:
        count = self.play.count
        if self.legal or playable_ranks(count) == 13:
            raise PlayError(f"A card fits the count of {count}, and a player who can play must.")
        self._happens("go", self._seated[self.play.turn], (), 0, count)
        if (last := self.play.go()) is not None:
            self._happens("go point", self._seated[last], (), 1, count)
        self._play_on()

    def _play_on(self) -> None:
        """Readies the state for the next card to be laid, or counts the show if pegging is over."""
        if not self.play.count:
            self._pile = ()
        self._find_legal()
        self.phase = "deal" if self.play.over else "play"
        if self.play.over and not self._hidden:
            self._show()

    def _find_legal(self) -> None:
        room, hand = MAX_COUNT - self.play.count, self._hands[self.play.turn]
        all_fit = not hand or CARD_PIPS[hand[-1]] <= room
        self.legal = hand if all_fit else tuple([card for card in hand if CARD_PIPS[card] <= room])

    def _show(self) -> None:
        starter = self.starter
        assert starter is not None
        for player, keep in zip(self._seated, self._keeps, strict=True):
            points = show_points(keep, starter, crib=False)
            self._happens("hand", player, (*keep, starter), points)
        crib = tuple(sorted(sum(self._throws, self._from_pack)))
        points = show_points(crib, starter, crib=True)
        self._happens("crib", self._seated[-1], (*crib, starter), points)

    def _claim(self, points: int) -> None:
        """Pegs the points claimed under muggins, up to the true count.

        Any points that the claim missed go to the next player.
        """
        due, *behind = self._due
        claimed, self._due = max(0, min(points, due.points)), []
        self.phase = "deal" if self.play.over else "play"
        self._record(due._replace(points=claimed))
        if missed := due.points - claimed:
            self._happens("muggins", (due.player + 1) % self.rules.players, (), missed)
        for later in behind:
            self._record_or_hold(later)

    def _happens(
        self,
        kind: Kind,
        player: int,
        cards: tuple[Card, ...],
        points: int = 0,
        count: int = 0,
        scored: tuple[tuple[str, int], ...] = (),
    ) -> None:
        event = Event(self.deal, kind, player, cards, points, self.scores, count, scored)
        self._record_or_hold(event)

    def _record_or_hold(self, event: Event) -> None:
        """Scores and records an event, or under muggins queues it until its points are claimed.

        Events behind a queued one wait too. An event that comes after the game is won is dropped.
        """
        if self._won:
            return
        if self._due or (event.player in self._claimers and event.kind in CLAIMED):
            self._due.append(event)
        else:
            self._record(event)

    def _record(self, event: Event) -> None:
        """Pegs the event's points, and adds it to the record with the scores that follow."""
        if event.points:
            scores, side = list(self.scores), event.player % self.rules.sides
            scores[side] = min(scores[side] + event.points, self.rules.target)
            self.scores, self._won = tuple(scores), scores[side] == self.rules.target
        if event.scores != self.scores:
            event = event._replace(scores=self.scores)
        self.events.append(event)

    # For each kind of move: when it may be made, and what makes it from the move's fields.
    _MOVES: ClassVar[dict[type[Move], tuple[Phase, Callable[..., None]]]] = {
        Cut: ("cut", _cut),
        Deal: ("deal", _deal),
        Throw: ("throw", _throw),
        Lay: ("play", _lay),
        Go: ("play", _go),
        Claim: ("claim", _claim),
    }
