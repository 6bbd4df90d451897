"""`peg`: scores a play card by card, and values my cards when it is my turn."""

from collections.abc import Sequence
from typing import NamedTuple

from cribstats.analysis.pegging.best_reply import Turn, Worth, card_values
from cribstats.analysis.pegging.one_reply import card_worth
from cribstats.cards import PIPS, Rank
from cribstats.errors import CardError, InputError, PlayError
from cribstats.formats.written_play import Laid, Replay, read_moves
from cribstats.models.opponents import Opponent, opponent_for
from cribstats.notation import Cards, Written, as_hand, card_name, read_cards
from cribstats.position import Position, parse_position
from cribstats.rules import DEFAULT_OPPONENT, Rules, rules_for
from cribstats.scoring.play import playable_ranks


class Advice(NamedTuple):
    card: str
    value: float  # own pegging less the opponent's, from this card to the end of the play
    probability: float  # how often the solved strategy, playing for points, lays this card
    win: float | None  # with a score


class Pegging(NamedTuple):
    plays: list[Laid]
    points: dict[str, int]
    count: int  # type: ignore[assignment]
    turn: str | None  # None once the play is over
    player: str | None  # whose hand was given
    advice: list[Advice] | None  # on that player's turn, best first; empty if they must say go


def peg(
    played: Cards = "",
    *,
    hand: Cards | None = None,
    role: str | None = None,
    seen: Cards = "",
    score: str | tuple[int, int] | None = None,
    opponent: str = DEFAULT_OPPONENT,
    variant: str = "standard",
) -> Pegging:
    """`played` is every card so far, pone's lead first, with "go" where one was said.

    `hand` is the cards kept, played or not; `seen` is the starter, then the throw; `score` is
    the board as it stands now. An impossible play raises PlayError.
    """
    rules = rules_for(variant)
    position = None
    if score is not None:
        position, role = parse_position(score, role, rules)
    roles = rules.roles_for(role)
    moves, shown = read_moves(played), read_cards(seen)
    if len(shown) > rules.thrown + 1:
        raise CardError(
            f"Seen cards are the starter and your throw: {rules.thrown + 1} at most, "
            f"not {len(shown)}."
        )
    keep = [] if hand is None else read_cards(hand)
    _check_one_pack([*keep, *shown])
    if hand is None:
        if position is not None:
            raise InputError(
                "A score is used only for advice: add the cards you kept, with --hand."
            )
        replay = Replay(rules, None, [], shown)
        replay.follow(moves)
    elif len(keep) != rules.kept:
        raise CardError(
            f"Your hand is the {rules.kept} cards that you kept, played or not, "
            f"but this has {len(keep)}. Write them in quotes, or as in --hand 2-5-8-9."
        )
    else:
        replay = _find_my_seat(rules, roles, keep, shown, moves)

    play, advice = replay.play, None
    if not play.over and play.turn == replay.seat:
        advice = []
        if replay.playable:
            mine = _my_turn(replay, rules, keep, shown)
            advice = advise(mine, replay.playable, opponent_for(opponent, rules), position)
    turn = None if play.over else replay.names[play.turn]
    player = None if replay.seat is None else replay.names[replay.seat]
    return Pegging(replay.plays, replay.points, play.count, turn, player, advice)


def split_seen(shown: list[Written], rules: Rules) -> tuple[list[Written], list[Written]]:
    """The starter, if given, and the throw. Two cards alone are a two-card throw."""
    first = 0 if len(shown) == rules.thrown == 2 else 1
    return shown[:first], shown[first:]


def _check_one_pack(cards: list[Written]) -> None:
    as_hand([card for card in cards if card[1] is not None])
    as_hand([(rank, None) for rank, _ in cards])


def _find_my_seat(
    rules: Rules,
    roles: tuple[str, ...],
    keep: list[Written],
    shown: list[Written],
    moves: list[Written | None],
) -> Replay:
    """Of the seats that the role and the cards allow, the one on turn."""
    fitting, faults = [], []
    for seat, role in enumerate(rules.seats):
        if role in roles:
            replay = Replay(rules, seat, keep, shown)
            try:
                replay.follow(moves)
                fitting.append(replay)
            except PlayError as fault:
                faults.append((len(replay.plays), fault))
    if not fitting:
        raise max(faults, key=lambda found: found[0])[1]
    return max(fitting, key=lambda replay: replay.play.turn == replay.seat)


def advise(
    turn: Turn, legal: Sequence[Written], opponent: Opponent, position: Position | None
) -> list[Advice]:
    """The legal cards, best first: for the game if there is a position, else for points."""
    if opponent.rules.players > 2:
        worths = _look_ahead_values(turn, opponent.rules)
    else:
        worths = card_values(turn, opponent, position)
    # Cards of one rank peg alike, so they share the strategy's chance.
    cards = dict.fromkeys(sorted(legal, key=lambda card: (card[0], card[1] or 0)))
    advice = []
    for card in cards:
        value, probability, win = worths[card[0]]
        alike = sum(rank == card[0] for rank, _ in cards)
        advice.append(Advice(card_name(card), value, probability / alike, win))
    return sorted(advice, key=lambda a: (-round(a.win or 0, 9), -round(a.value, 9), -a.probability))


def _my_turn(replay: Replay, rules: Rules, keep: list[Written], shown: list[Written]) -> Turn:
    starter, throw = split_seen(shown, rules)
    written = [*keep, *throw, *starter]
    if any(suit is None for _, suit in written):
        written = [(rank, None) for rank, _ in written]
    cards, suited = as_hand(written)
    play, thrown = replay.play, cards[len(keep) :][: len(throw)]
    cut = cards[-1] if starter else None
    return Turn(
        play.turn, cards[: len(keep)], replay.laid, play.pile, play.live, thrown, cut, suited
    )


def _look_ahead_values(turn: Turn, rules: Rules) -> dict[Rank, Worth]:
    known = turn.held + [rank for _, rank in turn.laid]
    unseen = [4 - known.count(rank) for rank in range(13)]
    size, count = len(turn.pile), sum(PIPS[rank] for rank in turn.pile)
    values = {
        rank: card_worth(
            [*turn.pile, 0], size, count, rank, unseen, turn.live, turn.seat, rules.sides
        )
        for rank in turn.held
        if rank < playable_ranks(count)
    }
    best = max(values, key=lambda rank: (round(values[rank], 9), rank))
    return {rank: Worth(value, float(rank == best), None) for rank, value in values.items()}
