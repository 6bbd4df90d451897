"""Rough chances of winning, from the board and from average cards.

They tell the card network what each point is worth at any score, which leaves it to learn only
what the particular cards change. Every table is [seat, my score, their score].
"""

import numpy as np

from cribstats.analysis.winning.count import after_scoring
from cribstats.models.board import WIN, Board
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.play_machine import DEALER, PONE
from cribstats.position import own_first
from cribstats.rules import TWO_SEATS, Role, Rules
from cribstats.scoring.tables import SCORES
from cribstats.stakes import USUAL_STAKES, Stakes

_NEED_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 26, 32, 40)
_MOST_NEED = 64
# [points needed, step]: 1 where no more than the step is needed
NEED_LEVELS = (np.arange(_MOST_NEED)[:, None] <= _NEED_STEPS).astype(np.float32)


@kept_with_model()
def wins_after_play(champion: Champion) -> np.ndarray:
    """My chance if the play is over. My score includes my hand, and may pass the last hole."""
    size = len(champion.board.chances) + 2 * SCORES
    with_crib = scoring(champion.board.cribs.mean(axis=0), size)
    pone, dealer = (wins_with_their_hand(champion, seat) for seat in (PONE, DEALER))
    return np.array([pone @ with_crib.T, with_crib @ dealer], np.float32)


@kept_with_model()
def wins_with_their_hand(champion: Champion, seat: int) -> np.ndarray:
    """[my score, their score]: my chance, when all is counted but an average hand of theirs."""
    size = len(champion.board.chances) + 2 * SCORES
    counted = win_after_show(champion.board, TWO_SEATS[seat])[:size, :size]
    return np.asarray(counted @ scoring(champion.averages.hands[1 - seat], size).T)


@kept_with_model()
def win_after_show(board: Board, role: Role) -> np.ndarray:
    """[my score, their score]: my chance of winning once a whole deal has been counted.

    Scores may pass the last hole. Pone counts first, and so wins if both of them do.
    """
    target = len(board.chances)
    dealer_wins = np.ones((target + 4 * SCORES,) * 2)
    dealer_wins[:target, :target] = board.onward[..., WIN]
    dealer_wins[target:] = 0
    return own_first(1 - dealer_wins, dealer_wins.T, role)[0]


@kept_with_model()
def point_by_contest(champion: Champion, rules: Rules) -> np.ndarray:
    """[contest, seat, my score, their score]: what one point does to my chance in it."""
    point = np.abs(_one_point(champion))
    by_contest = np.zeros((3, *point.shape), point.dtype)
    for contest, (own, theirs) in enumerate(rules.head_starts):
        open_scores = point[:, own:, theirs:]
        by_contest[contest, :, : rules.target - own, : rules.target - theirs] = open_scores
    return by_contest


@kept_with_model()
def attention_by_contest(champion: Champion, rules: Rules) -> np.ndarray:
    """[contest, seat, my score, their score]: its share of a point's worth at the usual stakes."""
    worth = point_by_contest(champion, rules) * np.reshape(USUAL_STAKES.prizes, (3, 1, 1, 1))
    return np.asarray(worth / np.maximum(worth.sum(axis=0), 1e-300))


@kept_with_model()
def point_worth(champion: Champion, rules: Rules, stakes: Stakes) -> np.ndarray:
    """[seat, my score, their score]: what one point is worth at these stakes."""
    prizes = np.array(stakes.prizes, np.float32)
    return np.tensordot(prizes, point_by_contest(champion, rules), 1)


def need_levels(needs: np.ndarray) -> np.ndarray:
    """[..., step]: some points needed, as the networks are shown them."""
    return NEED_LEVELS.take(needs, axis=0, mode="clip")


def scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """[score before, score after]: the chance. The last score stands for all beyond it."""
    moves = after_scoring(chances, size)
    moves[:, size - 1] = moves[:, size - 1 :].sum(axis=1)
    return moves[:, :size]


def _one_point(champion: Champion) -> np.ndarray:
    """From two more points to me, against two more to them."""
    wins = np.pad(
        champion.board.chances[..., WIN], ((0, 2), (0, 2)), constant_values=((0, 0), (1, 1))
    )
    worth = np.zeros((2, *champion.board.chances.shape[:2]), np.float32)
    worth[PONE] = (wins[:-2, 2:] - wins[2:, :-2]) / 4
    worth[DEALER] = worth[PONE].T
    return worth
