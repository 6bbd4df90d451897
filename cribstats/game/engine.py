"""One game, from the cut for deal to the last hole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple, Protocol, runtime_checkable

from cribstats.cards import JACK, NAMES, PIPS, Card, card_text
from cribstats.errors import CardError, InputError, PlayError, quoted
from cribstats.game.view import Player, View
from cribstats.notation import Cards, parse_cards
from cribstats.rules import HEELS, MAX_COUNT, Rules, rules_for
from cribstats.scoring.show import show_points
from cribstats.scoring.turns import Play


class Event(NamedTuple):
    """One thing that happened. A record holds every card, so it is not for players' eyes.

    The kinds: cut, head start, deal, throw, starter, heels, lay, go, go point, hand, crib and
    muggins. In a hand or crib, the last card is the starter.
    """

    deal: int  # from 1; 0 before the first
    kind: str
    player: int  # the place in the list of players; in a deal or a starter, the dealer
    cards: tuple[Card, ...]
    points: int
    scores: tuple[int, ...]  # by side, afterwards. Player n is on side n % sides
    count: int = 0  # type: ignore[assignment]
    combinations: tuple[tuple[str, int], ...] = ()


class Game(NamedTuple):
    winner: int  # a side
    scores: tuple[int, ...]
    skunks: tuple[int, ...]  # by side: 1 if skunked, 2 if double skunked
    game_points: tuple[int, ...]
    first_dealer: int
    events: tuple[Event, ...]


@runtime_checkable
class Claimer(Protocol):
    """A player who counts for themselves under muggins."""

    def claim(self, event: Event) -> int: ...


def play_game(
    players: Sequence[Player],
    *,
    variant: str = "standard",
    seed: int | str | None = None,
    decks: Iterable[Cards] = (),
    first_dealer: int | None = None,
    scores: Sequence[int] | None = None,
    muggins: bool = False,
    watch: Callable[[Event], None] | None = None,
) -> Game:
    """Plays a game. Players are listed in the order of play; partners sit opposite.

    Each of `decks` scripts one deal: the hands from the dealer's left, any card that goes
    straight to the crib, then the starter. When they run out, `seed` shuffles. `scores` starts
    the game part-way. Under `muggins`, a player with a `claim(event)` method gets only what it
    claims. `watch` sees each event as it happens.
    """
    rules = rules_for(variant)
    if len(players) != rules.players:
        raise InputError(f"The {variant} game has {rules.players} players, not {len(players)}.")
    if first_dealer is not None and first_dealer not in range(rules.players):
        raise InputError(f"The first dealer is a player from 0 to {rules.players - 1}.")
    if scores is not None and (
        len(scores) != rules.sides or any(score not in range(rules.target) for score in scores)
    ):
        raise InputError(f"Give {rules.sides} scores, each from 0 to {rules.target - 1}.")
    table = _Table(rules, players, Random(seed), iter(decks), muggins, watch)
    return table.play(first_dealer, scores)


class _Won(Exception):
    """Somebody has reached the last hole, and everything stops."""


class _Table:
    def __init__(
        self,
        rules: Rules,
        players: Sequence[Player],
        shuffler: Random,
        decks: Iterator[Cards],
        muggins: bool,
        watch: Callable[[Event], None] | None,
    ) -> None:
        self.rules, self.players, self.watch = rules, players, watch
        self.shuffler, self.decks = shuffler, decks
        # Streams of their own, so that no player's choices can change the cards to come.
        self.randoms = [Random(shuffler.getrandbits(64)) for _ in players]
        self.claimers = {
            at: player
            for at, player in enumerate(players)
            if muggins and isinstance(player, Claimer)
        }
        self.scores = (0,) * rules.sides
        self.events: list[Event] = []
        self.deal = 0

    def play(self, first_dealer: int | None, scores: Sequence[int] | None) -> Game:
        rules = self.rules
        self.scores = tuple(scores or self.scores)
        dealer = first_dealer = self._cut_for_deal() if first_dealer is None else first_dealer
        try:
            if rules.head_start and scores is None:
                self._record("head start", (dealer + 1) % rules.players, (), rules.head_start)
            while True:
                self._deal(dealer)
                dealer = (dealer + 1) % rules.players
        except _Won:
            winner = self.scores.index(rules.target)
        skunks = tuple(map(rules.skunks, self.scores))
        points = tuple((2 + any(skunks)) * (side == winner) for side in range(rules.sides))
        return Game(winner, self.scores, skunks, points, first_dealer, tuple(self.events))

    def _cut_for_deal(self) -> int:
        cutting = list(range(self.rules.players))
        while len(cutting) > 1:
            cuts = dict(zip(cutting, self.shuffler.sample(range(52), len(cutting)), strict=True))
            for player, card in cuts.items():
                self._record("cut", player, (card,))
            cutting = [player for player in cutting if cuts[player] >> 2 == min(cuts.values()) >> 2]
        return cutting[0]

    def _deal(self, dealer: int) -> None:
        rules = self.rules
        self.deal += 1
        deck = self._next_deck()
        seated = [(dealer + 1 + seat) % rules.players for seat in range(rules.players)]
        self._record("deal", dealer, deck)
        keeps, throws = [], []
        for seat, player in enumerate(seated):
            hand = tuple(sorted(deck[seat * rules.dealt : (seat + 1) * rules.dealt]))
            throws.append(self._throw(player, seat, hand))
            keeps.append(tuple([card for card in hand if card not in throws[-1]]))
        starter = deck[-1]
        crib = tuple(sorted(sum(throws, deck[rules.players * rules.dealt : -1])))
        self._record("starter", dealer, (starter,))
        if starter >> 2 == JACK:
            self._record("heels", dealer, (starter,), HEELS)
        self._peg(seated, keeps, throws, starter)
        for player, keep in zip(seated, keeps, strict=True):
            self._count("hand", player, (*keep, starter), show_points(keep, starter, False))
        self._count("crib", dealer, (*crib, starter), show_points(crib, starter, True))

    def _next_deck(self) -> tuple[Card, ...]:
        size = self.rules.players * self.rules.dealt + self.rules.from_pack + 1
        scripted = next(self.decks, None)
        if scripted is None:
            return tuple(self.shuffler.sample(range(52), size))
        cards, suited = parse_cards(scripted)
        if len(cards) < size or not suited:
            raise CardError(f"A scripted deck needs at least {size} cards, with their suits.")
        return cards[:size]

    def _throw(self, player: int, seat: int, hand: tuple[Card, ...]) -> tuple[Card, ...]:
        rules = self.rules
        view = View(
            rules.name, rules.role_at(seat), seat, self._seen_by(player), hand, self.randoms[player]
        )
        answer = self.players[player].discard(view)
        chosen = list(answer) if isinstance(answer, Iterable) else []
        throw = tuple([card for card in hand if card in chosen])
        if not len(throw) == len(chosen) == rules.thrown:
            raise PlayError(
                f"{self._name(player)} threw {quoted(answer)}, which is not {rules.thrown} of "
                f"the cards {hand} ({card_text(hand)})."
            )
        self._record("throw", player, throw)
        return throw

    def _peg(
        self,
        seated: list[int],
        keeps: list[tuple[Card, ...]],
        throws: list[tuple[Card, ...]],
        starter: Card,
    ) -> None:
        rules, play = self.rules, Play(self.rules)
        hands, roles = list(keeps), rules.seats
        laid: tuple[tuple[int, Card], ...] = ()
        pile: tuple[Card, ...] = ()
        while not play.over:
            seat, count = play.turn, play.count
            player, hand = seated[seat], hands[seat]
            pile = pile if count else ()
            legal = tuple([card for card in hand if count + PIPS[card >> 2] <= MAX_COUNT])
            if not legal:
                self._record("go", player, (), 0, count)
                if (last := play.go()) is not None:
                    self._count("go point", seated[last], (), 1, count)
                continue
            view = View(
                rules.name,
                roles[seat],
                seat,
                self._seen_by(player),
                hand,
                self.randoms[player],
                throws[seat],
                starter,
                laid,
                pile,
                count,
                tuple(play.live),
                legal,
            )
            answer = self.players[player].play(view)
            if answer not in legal:
                shown = NAMES[answer] if answer in range(52) else quoted(answer)
                raise PlayError(
                    f"{self._name(player)} laid {shown} at a count of {count}, but may lay only "
                    f"{card_text(legal)}."
                )
            card = legal[legal.index(answer)]
            hands[seat] = tuple([other for other in hand if other != card])
            laid, pile = (*laid, (seat, card)), (*pile, card)
            scored = tuple(play.lay(card >> 2))
            points = sum([points for _, points in scored])
            self._count("lay", player, (card,), points, count + PIPS[card >> 2], scored)

    def _count(
        self,
        kind: str,
        player: int,
        cards: tuple[Card, ...],
        points: int,
        count: int = 0,
        combinations: tuple[tuple[str, int], ...] = (),
    ) -> None:
        """Records points that muggins covers. A claim of too much gets the true count."""
        claimed = points
        if player in self.claimers:
            unclaimed = Event(self.deal, kind, player, cards, 0, self.scores, count)
            claimed = max(0, min(self.claimers[player].claim(unclaimed), points))
        self._record(kind, player, cards, claimed, count, combinations)
        if claimed < points:
            self._record("muggins", (player + 1) % self.rules.players, (), points - claimed)

    def _record(
        self,
        kind: str,
        player: int,
        cards: tuple[Card, ...],
        points: int = 0,
        count: int = 0,
        combinations: tuple[tuple[str, int], ...] = (),
    ) -> None:
        if points:
            scores, side = list(self.scores), player % self.rules.sides
            scores[side] = min(scores[side] + points, self.rules.target)
            self.scores = tuple(scores)
        event = Event(self.deal, kind, player, cards, points, self.scores, count, combinations)
        self.events.append(event)
        if self.watch:
            self.watch(event)
        if points and self.rules.target in self.scores:
            raise _Won

    def _seen_by(self, player: int) -> tuple[int, ...]:
        side = player % self.rules.sides
        return self.scores[side:] + self.scores[:side]

    def _name(self, player: int) -> str:
        return type(self.players[player]).__name__
