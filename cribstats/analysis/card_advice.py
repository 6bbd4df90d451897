"""Every card that I may lay, best first: for points, or with a score for the game."""

from collections.abc import Mapping, Sequence
from operator import call
from typing import Any, NamedTuple

import numpy as np

from cribstats.analysis.card_prospects import CardEndings, card_endings
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import unproven
from cribstats.analysis.own_choice import card_chances
from cribstats.analysis.pegging.best_reply import BestReply, Reply
from cribstats.analysis.pegging.one_reply import card_worth
from cribstats.analysis.pegging.their_hands import Holds, ranks_held
from cribstats.analysis.pegging.turn import Turn
from cribstats.analysis.ranking import (
    CARD_TIE_BREAKS,
    behind,
    losses,
    measure,
    rank_choices,
    ties_for_best,
    ties_with,
)
from cribstats.analysis.search.levelling import ByReply
from cribstats.analysis.search.rivals import rival_for
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.settings import FOR_POINTS, FOR_THE_GAME
from cribstats.cards import RANKS, Rank
from cribstats.cores import side_by_side
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play_machine import GO, MOVES
from cribstats.notation import Written, card_name
from cribstats.position import Position
from cribstats.rules import TWO_SEATS, WIN_COLUMNS, Rules
from cribstats.stakes import PLAYED_FOR, USUAL_BY

# An expert would call for another card, if it wins so much more often against one.
WORTH_NAMING = 0.01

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
    """After one card, with two players."""

    replies: Sequence[Reply] = ()
    # By their reply: the card's `win`, `skunk` and `skunked` then, or with no score its `value`.
    results: Mapping[str, Sequence[float]] = {}
    endings: CardEndings | None = None  # with a score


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
    prospects: list[Prospects]
    against_an_expert: str | None = None  # the card to lay instead, if that makes a difference


def rank_cards(
    turn: Turn,
    legal: Sequence[Written],
    opponent: Opponent,
    position: Position | None,
    by: str = USUAL_BY,
) -> RankedCards:
    """Values and orders the `legal` cards. `position` is the score as it stands now."""
    prospects = None
    if opponent.rules.players > 2:
        by_rank = _one_reply_figures(turn, opponent.rules)
    else:
        by_rank, prospects = _best_reply_figures(opponent, turn, position, by)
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
        prospects=[prospects[places[at]] if prospects else Prospects() for at in order],
    )


def with_other_opinion(ranked: RankedCards) -> RankedCards:
    """With `against_an_expert`, which takes another search."""
    turn, position, forecaster = ranked.turn, ranked.position, Forecaster(ranked.opponent)
    if not position or not forecaster.is_late(position, TWO_SEATS[turn.seat]):
        return ranked
    settings, stakes = FOR_THE_GAME._replace(rival="expert"), PLAYED_FOR[ranked.by]
    worths = Search(forecaster, turn, position, settings, stakes).worths()
    worths = worths.take([turn.playable.index(rank) for rank in ranked.ranks])
    if worths.max() - worths[0] < WORTH_NAMING * stakes.prizes[0]:
        return ranked
    return ranked._replace(against_an_expert=ranked.advice[worths.argmax()].card)


def what_they_hold(turn: Turn, opponent: Opponent, position: Position | None) -> Holds:
    """From how they throw and how they have played. It need not be my turn."""
    rival = rival_for(opponent, turn, position, FOR_THE_GAME if position else FOR_POINTS)
    return ranks_held(rival.beliefs, turn)


@kept_with_model(most=32)  # a play is graded afresh as each card is added to it
def _best_reply_figures(
    opponent: Opponent, turn: Turn, position: Position | None, by: str
) -> tuple[Figures, list[Prospects]]:
    """My best reply to one rival: for points in `value`, and at the stakes in `worth`."""
    forecaster, policy, stakes = Forecaster(opponent), opponent.play_policy, PLAYED_FOR[by]
    search = Search(forecaster, turn, position, FOR_THE_GAME if position else FOR_POINTS, stakes)
    searches = [search.for_points, search.for_the_game] if position else [search.for_points]
    points, *for_the_game = side_by_side(call, searches)
    by_expert = policy.strategy(turn.moves(policy), turn.held)
    ends = points.ends
    figures = {"value": points.values, "own": ends.mean(ends.own), "theirs": ends.mean(ends.theirs)}
    figures["probability"] = np.array(list(by_expert.values()))
    if position is None:
        results = [ends.mean_by_reply(ends.own - ends.theirs)]
        return figures, _prospects(points, results, [None] * len(points.values))

    (game,), payoff = for_the_game, search.payoff
    ends, by_line = game.ends, payoff.chances(game.ends.lines)
    outcome = search.outcome(game, by_line)
    figures |= outcome.figures()
    figures["worth"] = outcome.worth(stakes) + payoff.for_points * ends.mean(ends.own - ends.theirs)
    if opponent.plays_to_score:
        figures["probability"] = card_chances(forecaster, turn, position, game.values, stakes)
    results = [
        ByReply.of(ends, chances).adding_up_to(told)
        for chances, told in zip(by_line[:3], outcome[1:], strict=True)
    ]
    if not search.is_complete:
        settled = _ends_at_once(game, turn, payoff.needs)
        results = [np.where(settled, each, unproven(each)) for each in results]
    endings = card_endings(ends, by_line, outcome.win, turn, payoff.needs)
    return figures, _prospects(game, results, endings)


def _ends_at_once(tree: BestReply, turn: Turn, needs: tuple[int, int]) -> np.ndarray:
    """[rank that I may lay, their move]: whether that reply pegs out, or my answer to it."""
    ends = np.zeros((len(tree.replies), MOVES + 1), bool)
    for card, (rank, replies) in enumerate(zip(turn.playable, tree.replies, strict=True)):
        need = needs[0] - turn.points_for(rank)
        for reply in replies:
            ends[card, reply.move] = reply.points >= needs[1] or reply.answer_points >= need
    return ends


def _prospects(
    tree: BestReply, results: Sequence[np.ndarray], endings: Sequence[CardEndings | None]
) -> list[Prospects]:
    by_card = np.stack(results, axis=-1).tolist()
    return [
        Prospects(replies, {_MOVE_NAMES[move]: after[move] for move, *_ in replies}, ending)
        for replies, after, ending in zip(tree.replies, by_card, endings, strict=True)
    ]


def _one_reply_figures(turn: Turn, rules: Rules) -> Figures:
    """Among three or four there is no solved strategy, and players look one reply ahead."""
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
