"""Every card that I may lay, best first: for points, or with a score for the game."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cribstats.analysis.card_prospects import CardLines, card_endings
from cribstats.analysis.outcome import Endings, Outcome
from cribstats.analysis.own_choice import champion_lays
from cribstats.analysis.pegging import Turn, card_worth
from cribstats.analysis.ranking import (
    CARD_TIE_BREAKS,
    behind,
    losses,
    measure,
    rank_choices,
    ties_for_best,
    ties_with,
)
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Reply, Search
from cribstats.cards import RANKS, Rank
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play import GO
from cribstats.notation import Written, card_name
from cribstats.position import Position
from cribstats.rules import TWO_SEATS, WIN_COLUMNS, Rules
from cribstats.stakes import PLAYED_FOR, USUAL_BY

_MOVE_NAMES = dict(enumerate(RANKS)) | {GO: "go"}

Figures = dict[str, np.ndarray]  # by name, each [rank that I may lay]


class TheirReply(NamedTuple):
    card: str  # a rank, or "go"
    chance: float
    points: int
    answer: str | None  # my best then, if it is my turn and the play goes on
    answer_points: int


class Advice(NamedTuple):
    """One card that I may lay."""

    card: str
    value: float  # own pegging less the opponent's, from this card to the end of the play
    probability: float  # how often the champion lays this card, or else an expert, for points
    win: float | None  # with a score
    own: float | None  # the two parts of `value`, with two players
    theirs: float | None
    replies: tuple[TheirReply, ...] | None  # the likeliest first
    game_points: float | None  # these four come with `win`
    skunk: float | None
    skunked: float | None
    net_games: float | None


class Prospects(NamedTuple):
    """What the search expects after one card."""

    replies: Sequence[Reply]
    # By their reply: the card's `win`, `skunk` and `skunked` then, or with no score its `value`.
    results: Mapping[str, Sequence[float]]
    endings: Endings | None  # with a score
    lines: CardLines


class RankedCards(NamedTuple):
    """The cards that I may lay, best first."""

    turn: Turn
    opponent: Opponent
    position: Position | None
    by: str  # the stakes, if there is a score
    advice: list[Advice]
    ranks: list[Rank]  # of each card
    point_losses: list[float]  # how far each is behind the best for points
    win_losses: list[float] | None  # with a score, the same in the chance of winning
    by_losses: list[float] | None  # and behind the first, at the stakes
    tied_for_best: list[str]  # the cards that no figure but `probability` tells from the first
    prospects: list[Prospects]  # empty among three or four


def rank_cards(
    turn: Turn,
    legal: Sequence[Written],
    opponent: Opponent,
    position: Position | None,
    by: str = USUAL_BY,
) -> RankedCards:
    """Returns the advice for my turn in the play: the `legal` cards, best first, with what each is
    worth. They are ordered by net pegging, or if there is a `position` (the score as it stands now)
    by what `by` says is played for, such as the win."""
    prospects: list[Prospects] = []
    if opponent.rules.players > 2:
        by_rank = _one_reply_figures(turn, opponent.rules)
    else:
        by_rank, prospects = _searched_figures(opponent, turn, position, by)
    cards = list(dict.fromkeys(sorted(legal, key=lambda card: (card[0], card[1] or 0))))
    places = [turn.playable.index(rank) for rank, _ in cards]
    figures = {name: values.take(places) for name, values in by_rank.items()}
    # Cards of one rank peg alike, so they share the strategy's chance.
    figures["probability"] /= [places.count(place) for place in places]

    ranking = rank_choices(figures, "value" if position is None else "worth", CARD_TIE_BREAKS)
    order = ranking.order.tolist()
    advice = [
        _advice(
            card_name(cards[at]), figures, at, prospects[places[at]].replies if prospects else None
        )
        for at in order
    ]
    told = [figures[name] for name in (*WIN_COLUMNS, "value") if name in figures]
    alike = ties_with(order[0], told)
    win_losses = by_losses = None
    if position:
        need, _ = position.needs(opponent.rules)
        pegs_out = np.array([turn.points_for(rank) >= need for rank, _ in cards])
        alike |= pegs_out & pegs_out[order[0]]  # no later points count
        win_losses = losses(figures["win"]).take(order).tolist()
        by_losses = behind(measure(figures, by), order[0]).take(order).tolist()
    return RankedCards(
        turn,
        opponent,
        position,
        by,
        advice,
        ranks=[cards[at][0] for at in order],
        point_losses=losses(figures["value"]).take(order).tolist(),
        win_losses=win_losses,
        by_losses=by_losses,
        tied_for_best=[card.card for card, at in zip(advice, order, strict=True) if alike[at]],
        prospects=[prospects[places[at]] for at in order] if prospects else [],
    )


def losses_against(name: str, ranked: RankedCards) -> list[float]:
    """Returns how far each of the ranked cards is behind the best against another built-in
    opponent. Coaching uses it to tell when a card is right against one style of player."""
    turn, position = ranked.turn, ranked.position
    opponent = ranked.opponent.built_in(name, position is not None)
    worths = _worths(opponent, turn, position, ranked.by)
    return [losses(worths).item(turn.playable.index(rank)) for rank in ranked.ranks]


@kept_with_model(most=32)  # a play is graded afresh as each card is added to it
def _worths(opponent: Opponent, turn: Turn, position: Position | None, by: str) -> np.ndarray:
    return Search(Beliefs(opponent, turn, position), PLAYED_FOR[by]).best.values


@kept_with_model(most=32)
def _searched_figures(
    opponent: Opponent, turn: Turn, position: Position | None, by: str
) -> tuple[Figures, list[Prospects]]:
    """Searches the rest of a two-player play, and returns what the advice says of each rank that I
    may lay: its figures by name, and its prospects (the opponent's replies and how the game may
    end).

    The figure `value` is my net pegging. With a score, `worth` is my expected reward in what `by`
    says is played for, such as wins or game points.
    """
    policy, stakes = opponent.play_policy, PLAYED_FOR[by]
    search = Search(Beliefs(opponent, turn, position), stakes)
    plan, ends = search.for_points, search.for_points.ends
    figures = {"value": plan.values, "own": ends.mean(ends.own), "theirs": ends.mean(ends.theirs)}
    figures["probability"] = np.array([*policy.strategy(turn.moves(policy), turn.held).values()])
    if position is None:
        results = [ends.by_reply(ends.own - ends.theirs) / np.maximum(ends.by_reply(1), 1e-300)]
        return figures, _prospects(search, plan.replies(), results, [None] * len(plan.values))

    plan, ends, by_line = search.for_the_game, search.for_the_game.ends, search.chances()
    chances = by_line.win, by_line.skunk, by_line.skunked
    figures |= Outcome(TWO_SEATS[turn.seat], *map(ends.chance_of, chances)).figures()
    figures["worth"] = plan.values
    if opponent.plays_to_score:
        figures["probability"] = champion_lays(opponent, turn, position, stakes, search)
    needs = position.needs(opponent.rules)
    results = [ends.chance_of(each, by_reply=True) for each in chances]
    endings = card_endings(ends, by_line, needs)
    return figures, _prospects(search, plan.replies(needs), results, endings)


def _prospects(
    search: Search,
    replies: Sequence[list[Reply]],
    results: Sequence[np.ndarray],
    endings: Sequence[Endings | None],
) -> list[Prospects]:
    prospects = []
    for card, by_move in enumerate(np.stack(results, axis=-1).tolist()):
        by_reply = {_MOVE_NAMES[reply.move]: by_move[reply.move] for reply in replies[card]}
        prospects.append(Prospects(replies[card], by_reply, endings[card], CardLines(search, card)))
    return prospects


def _one_reply_figures(turn: Turn, rules: Rules) -> Figures:
    """Values each rank that I may lay in a game of three or four, by looking one reply ahead, since
    the play is not solved for them."""
    known = turn.held + [rank for _, rank in turn.laid]
    unseen = [4 - known.count(rank) for rank in range(13)]
    pile, size = [*turn.pile, 0], len(turn.pile)
    values = np.array(
        [
            card_worth(pile, size, turn.count, rank, unseen, turn.live, turn.seat, rules.sides)
            for rank in turn.playable
        ]
    )
    chosen = np.zeros(len(values))
    chosen[np.flatnonzero(ties_for_best(values))[-1]] = 1  # a tie goes to the higher card
    return {"value": values, "probability": chosen}


def _advice(card: str, figures: Figures, at: int, replies: Sequence[Reply] | None) -> Advice:
    known: dict[str, Any] = {name: values.item(at) for name, values in figures.items()}
    known |= {"card": card, "replies": None if replies is None else _named(replies)}
    return Advice._make(map(known.get, Advice._fields))


def _named(replies: Sequence[Reply]) -> tuple[TheirReply, ...]:
    return tuple(
        TheirReply(
            _MOVE_NAMES[reply.move],
            reply.chance,
            reply.points,
            None if reply.answer is None else _MOVE_NAMES[reply.answer],
            reply.answer_points,
        )
        for reply in sorted(replies, key=lambda reply: -reply.chance)
    )
