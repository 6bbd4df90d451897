"""Look-ups in the champion's tables: rough chances of winning, solved last deals and its range.

The rough chances come from the board and from average cards. They tell the card network what each
point is worth at any score, which leaves it to learn only what the particular cards change.
"""

from collections.abc import Iterator

import numpy as np

from cribstats.analysis.their_cards import range_in_seat
from cribstats.analysis.winning.count import CUT_HEELS, Count, after_scoring, after_the_show
from cribstats.models.board import WIN, Board
from cribstats.models.champion import Champion, LastDeal, Needs, kinds_of
from cribstats.models.memory import kept_with_model
from cribstats.models.opponents import Opponent
from cribstats.models.play import DEALER, PONE, seat_of
from cribstats.position import Position, by_seat
from cribstats.rules import TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import FULL_PACK, ways
from cribstats.scoring.tables import SCORES
from cribstats.stakes import USUAL_STAKES, Stakes

_KINDS = kinds_of(np.arange(SCORES + 1))  # [points short, kind of hand]
_NEED_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 26, 32, 40)
_MOST_NEED = 64
# [points needed, step]: 1 where no more than the step is needed
_NEED_LEVELS = (np.arange(_MOST_NEED)[:, None] <= _NEED_STEPS).astype(np.float32)


@kept_with_model()
def wins_after_play(champion: Champion) -> np.ndarray:
    """Returns my rough chance of winning once the play is over and my hand is counted, taking the
    crib and the opponent's hand to be average. It tells the card network what a point is worth.

    The result is [seat, my score, their score], and my score may pass the last hole.
    """
    size = len(champion.board.chances) + 2 * SCORES
    with_crib = scoring(champion.board.cribs.mean(axis=0), size)
    pone, dealer = (wins_with_their_hand(champion, seat) for seat in (PONE, DEALER))
    return np.array([pone @ with_crib.T, with_crib @ dealer], np.float32)


@kept_with_model()
def wins_with_their_hand(champion: Champion, seat: int) -> np.ndarray:
    """Returns my rough chance of winning at [my score, their score], when all of the deal has been
    counted but the opponent's hand, which is taken to be average. It values the end of a play for a
    player who cannot see that hand."""
    size = len(champion.board.chances) + 2 * SCORES
    own, theirs = np.indices((size, size), sparse=True)
    pone, dealer = by_seat(own, theirs, TWO_SEATS[seat])
    dealer_wins = win_after_show(champion.board, pone, dealer)
    counted = dealer_wins if seat == DEALER else 1 - dealer_wins
    return np.asarray(counted @ scoring(champion.averages.hands[1 - seat], size).T)


def win_after_show(board: Board, pone: np.ndarray, dealer: np.ndarray) -> np.ndarray:
    """Returns the dealer's chance of winning when a deal is counted and ends on these scores."""
    target = len(board.chances)
    return after_the_show(board.onward[..., WIN].astype(float), pone, dealer, (target, target))


@kept_with_model()
def point_by_contest(champion: Champion, rules: Rules) -> np.ndarray:
    """Returns how much one point changes my chance to win, to skunk and to escape a skunk (the
    three contests), as [contest, seat, my score, their score]."""
    point = np.abs(_one_point(champion))
    by_contest = np.zeros((3, *point.shape), point.dtype)
    for contest, (own, theirs) in enumerate(rules.head_starts):
        open_scores = point[:, own:, theirs:]
        by_contest[contest, :, : rules.target - own, : rules.target - theirs] = open_scores
    return by_contest


@kept_with_model()
def attention_by_contest(champion: Champion, rules: Rules) -> np.ndarray:
    """Returns how much a point matters to each of three goals (contests): winning, skunking and
    escaping a skunk. The result is [contest, seat, my score, their score], as shares that sum to 1.

    The largest share says which goal the champion plays for at that score.
    """
    worth = point_by_contest(champion, rules) * np.reshape(USUAL_STAKES.prizes, (3, 1, 1, 1))
    return np.asarray(worth / np.maximum(worth.sum(axis=0), 1e-300))


@kept_with_model()
def point_worth(champion: Champion, rules: Rules, stakes: Stakes) -> np.ndarray:
    """Returns what one more point adds to my expected reward, as [seat, my score, their score].
    `stakes` gives the rewards for wins and skunks. It is the scale on which the champion judges
    whether two choices nearly tie."""
    prizes = np.array(stakes.prizes, np.float32)
    return np.tensordot(prizes, point_by_contest(champion, rules), 1)


def need_levels(needs: np.ndarray) -> np.ndarray:
    """Encodes points needed to win as inputs for the networks. The result is [..., threshold], with
    1 at each threshold that would be enough."""
    return _NEED_LEVELS.take(needs, axis=0, mode="clip")


def scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """Returns the transition matrix [score before, score after] for a player who scores each number
    of points with these `chances`. Multiplying by it averages a table of winning chances over a
    hand, a crib or the pegging. The last of the `size` scores stands for all beyond it."""
    moves = after_scoring(chances, size)
    moves[:, size - 1] = moves[:, size - 1 :].sum(axis=1)
    return moves[:, :size]


def _one_point(champion: Champion) -> np.ndarray:
    """Returns what one point adds to my chance of winning before a deal, as [seat, my score, their
    score]. For smoothness, it is a quarter of the difference between my being two holes further on
    and the opponent's being so."""
    wins = np.pad(
        champion.board.chances[..., WIN], ((0, 2), (0, 2)), constant_values=((0, 0), (1, 1))
    )
    worth = np.zeros((2, *champion.board.chances.shape[:2]), np.float32)
    worth[PONE] = (wins[:-2, 2:] - wins[2:, :-2]) / 4
    worth[DEALER] = worth[PONE].T
    return worth


@kept_with_model(most=8)
def last_deal(champion: Champion, needs: Needs) -> LastDeal:
    """Returns the stored solution for a deal near the end of the game, in which pone and the dealer
    need these points to win: each keep's chance of winning, and how to lead and reply. Solutions
    are stored compressed, so the latest few are cached."""
    return champion.last_deals.at(needs)


def solved_among(champion: Champion, scores: np.ndarray) -> Iterator[tuple[Needs, np.ndarray]]:
    """Groups many deals by score, so that each stored endgame solution is unpacked only once.

    For each score in `scores[seat, deal]` that has a solution, it yields the points that pone and
    the dealer need to win, and the indices of the deals at that score.
    """
    pone, dealer = len(champion.board.chances) - scores
    solved = np.flatnonzero(champion.last_deals.cover(pone, dealer))
    pone, dealer = pone.take(solved), dealer.take(solved)
    for needs in set(map(Needs, pone.tolist(), dealer.tolist())):
        yield needs, solved[(pone == needs.pone) & (dealer == needs.dealer)]


def nearest_solutions(
    champion: Champion, count: Count, pone_needs: np.ndarray, dealer_needs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Looks up the dealer's chance of winning after each throw in `count`, in the stored endgame
    solution that is nearest to each score. The throw network takes this as an input.

    It returns that chance as [pone's need, dealer's need, throw, cut], and how many holes away the
    solved score is, as [pone's need, dealer's need, cut]. A need is the points left to win.
    """
    after_heels = dealer_needs[:, None] - CUT_HEELS
    shape = len(pone_needs), len(dealer_needs), *count.shows.shape
    most_dealer, most_pone = champion.last_deals.sizes.shape
    if not most_dealer:  # the champion is still in training
        return np.full(shape, 0.5), np.full((*shape[:2], len(CUT_HEELS)), np.inf)

    nearest = after_heels.clip(1, most_dealer)
    solved, which = np.unique(nearest, return_inverse=True)
    pone_wins = np.zeros(shape)
    for row, need in zip(pone_wins, pone_needs.tolist(), strict=True):
        nearby = [Needs(min(need, most_pone), dealer) for dealer in solved.tolist()]
        by_kind = np.array(
            [_pone_wins(champion, needs)[count.seat][:, count.keeps] for needs in nearby]
        )
        short = (need - count.shows).clip(0, SCORES)
        kinds = _KINDS[short] if count.seat == PONE else np.ones((*short.shape, 1))
        row[:] = np.einsum("dckt,tck->dtc", by_kind[which], kinds) * (after_heels > 0)[:, None]
    holes = (pone_needs - most_pone).clip(0)[:, None, None] + (after_heels - nearest).clip(0)
    return 1 - pone_wins, holes


@kept_with_model()
def _pone_wins(champion: Champion, needs: Needs) -> tuple[np.ndarray, np.ndarray]:
    """Returns pone's chance of winning with each keep of pone's, and against each of the dealer's,
    from the stored solution for a deal in which the players need these points to win. Unlike the
    solution's strategy, these are small enough to cache for every score."""
    return champion.last_deals.pone_wins(needs)


@kept_with_model(most=4)  # each card of a deal asks again
def endgame_range(
    opponent: Opponent, position: Position, role: Role, unseen: tuple[int, ...], share: float
) -> np.ndarray:
    """Returns the opponent's range at this endgame score: the chance of holding each keep, when
    dealt from the `unseen` cards. `position` and `role` are mine.

    The opponent throws as a champion with that `share` of the chance, and otherwise as an expert.
    """
    rules, seat, (needs, keeps) = opponent.rules, 1 - seat_of(role), opponent.ranges
    # Ranges are stored for some scores, and this one lies between them.
    pone, dealer = (
        np.array([np.interp(need, needs, step) for step in np.eye(len(needs))])
        for need in by_seat(*position.needs(rules), role)
    )
    rows, columns = np.flatnonzero(pone), np.flatnonzero(dealer)
    nearby = keeps[seat][np.ix_(rows, columns)].astype(float)
    chances = np.einsum("p,d,pdk->k", pone[rows], dealer[columns], nearby)
    chances *= ways(rules.kept, unseen) / ways(rules.kept, FULL_PACK)
    as_expert = range_in_seat(opponent, seat, unseen)
    return np.asarray((1 - share) * as_expert + share * chances / chances.sum())
