"""Rough chances of winning, from the board and from average cards.

They tell the networks what each point is worth at any score, which leaves them to learn only
what the particular cards change. Every table is [seat, my score, their score].
"""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.winning.race import win_after_show
from cribstats.analysis.winning.shows import after_scoring
from cribstats.models.board import WIN
from cribstats.models.champion import Champion
from cribstats.models.memory import kept_with_model
from cribstats.models.play_machine import DEALER, PONE
from cribstats.rules import TWO_SEATS, Rules
from cribstats.scoring.tables import SCORES
from cribstats.stakes import USUAL_STAKES, Stakes

_NEED_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 26, 32, 40)
_MOST_NEED = 64
# [points needed, step]: 1 where no more than the step is needed
NEED_LEVELS = (np.arange(_MOST_NEED)[:, None] <= _NEED_STEPS).astype(np.float32)


class RoughChances(NamedTuple):
    # My chance if the play is over. My score includes my hand, and may pass the last hole.
    after_play: np.ndarray
    # My chance if nobody pegs out. The scores include my hand and the crib, but no pegging.
    before_play: np.ndarray
    peg_out: np.ndarray  # the chance that I do, before them
    point: np.ndarray  # what one point is worth before the deal, in the chance of winning


@kept_with_model()
def rough_chances(champion: Champion) -> RoughChances:
    averages, target = champion.averages, len(champion.board.chances)
    size, crib = target + 2 * SCORES, champion.board.cribs.mean(axis=0)
    after_play, before_play = np.zeros((2, 2, size, size), np.float32)
    for seat, role in enumerate(TWO_SEATS):
        counted = win_after_show(champion.board, role)[:size, :size]
        their_hand = counted @ _scoring(averages.hands[1 - seat], size).T
        with_crib = _scoring(crib, size)
        after_play[seat] = with_crib @ their_hand if seat == DEALER else their_hand @ with_crib.T
        own, theirs = (_scoring(averages.pegging[at], size) for at in (seat, 1 - seat))
        before_play[seat] = own @ their_hand @ theirs.T
    return RoughChances(after_play, before_play, _peg_out(champion), _one_point(champion))


@kept_with_model()
def point_by_contest(champion: Champion, rules: Rules) -> np.ndarray:
    """[contest, seat, my score, their score]: what one point does to my chance in it."""
    point = np.abs(rough_chances(champion).point)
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


def _scoring(chances: np.ndarray, size: int) -> np.ndarray:
    """[score before, score after]: the chance. The last score stands for all beyond it."""
    moves = after_scoring(chances, size)
    moves[:, size - 1] = moves[:, size - 1 :].sum(axis=1)
    return moves[:, :size]


def _peg_out(champion: Champion) -> np.ndarray:
    """If both peg enough, each is taken to get there first half of the time."""
    target = len(champion.board.chances)
    at_least = np.zeros((2, target + 1))
    at_least[:, :SCORES] = champion.averages.pegging[:, ::-1].cumsum(axis=1)[:, ::-1]
    enough = at_least[:, target - np.arange(target)]
    return np.asarray(enough[:, :, None] * (1 - enough[::-1, None, :] / 2), np.float32)


def _one_point(champion: Champion) -> np.ndarray:
    """From two more points to me, against two more to them."""
    wins = np.pad(
        champion.board.chances[..., WIN], ((0, 2), (0, 2)), constant_values=((0, 0), (1, 1))
    )
    worth = np.zeros((2, *champion.board.chances.shape[:2]), np.float32)
    worth[PONE] = (wins[:-2, 2:] - wins[2:, :-2]) / 4
    worth[DEALER] = worth[PONE].T
    return worth
