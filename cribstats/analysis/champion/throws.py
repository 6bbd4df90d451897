"""The throw network: how the game goes after each throw and each cut, between two champions.

It starts from the count, or from the solution where the last deal is solved. It answers with a
correction to the dealer's log odds, with what a card of each rank in their hand adds to those
odds, and with how much likelier each way of winning is than the count says.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from cribstats.analysis.champion.tables import nearest_solutions, need_levels
from cribstats.analysis.winning.count import CUT_RANKS, WINS_LATER, Count, Scores, endings
from cribstats.models.board import WIN
from cribstats.models.champion import Champion
from cribstats.models.network import THROW_INPUTS, Inputs, log_odds_of, logistic, softmax
from cribstats.models.play import DEALER, PONE
from cribstats.models.races import PEGGED

ODDS, RANKS, WAYS = 0, slice(1, 14), slice(14, 20)  # the network's numbers
NUMBERS = WAYS.stop
_SUREST = 1e-4  # the network starts no nearer than this to a certainty, whose log odds are infinite
_AT_LEAST = np.arange(PEGGED)[:, None] >= (1, 2, 3, 4, 5, 6, 8, 10)  # [points pegged, level]
_HOLES = np.array([0, 1, 2, 4, 8])  # the distances from a solved score that the network tells apart


class ThrowQuestion(NamedTuple):
    """The throw network's inputs, and how to read its outputs.

    A *case* is a throw with one of its possible cuts, in the order of `Count.chances`. There is a
    row for each score and case.
    """

    inputs: Inputs
    log_odds: np.ndarray  # [row]: the dealer's, before the network has its say
    endings: np.ndarray  # [row, seat, way to win]: the count's chances
    # [case, rank]: how many fewer they are dealt on average, for my throw and the starter.
    taken: np.ndarray

    def dealers_chance(self, numbers: np.ndarray) -> np.ndarray:
        """Returns the dealer's chance of winning for each score, throw and starter that the throw
        network was asked about, given its outputs (`numbers`). It allows for card removal: with two
        fours thrown, a third is far safer to lead."""
        return logistic(self.log_odds + numbers[:, ODDS] - self.worth_of(self.taken, numbers))

    @staticmethod
    def worth_of(cards: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Returns how much the dealer's log odds of winning would change if the opponent held
        `cards[case, rank]` more cards of each rank, by the throw network's outputs (`numbers`). It
        serves to correct for card removal.

        A case is a throw with a starter. The result has one value for each score and case.
        """
        by_rank = numbers[:, RANKS].reshape(-1, *cards.shape)
        return np.asarray(np.einsum("scr,cr->sc", by_rank, cards).ravel())

    def ways_to_win(self, numbers: np.ndarray) -> np.ndarray:
        """Returns the shares of a seat's wins that come by pegging out, by counting out and in a
        later deal, from the network's outputs. The result is [row, seat, way to win]."""
        return softmax(np.log(self.endings + 1e-9) + numbers[:, WAYS].reshape(self.endings.shape))


def wins_by_network(
    champion: Champion, count: Count, scores: Scores, precision: DTypeLike = float
) -> np.ndarray:
    """Returns the dealer's chance of winning after each throw in the endgame, as [pone's score,
    dealer's score, throw]. The throw network finds it by correcting a first estimate: the stored
    solution at that score if there is one, or else one from the points in `count`."""
    question = ask(champion, count, scores, precision)
    by_cut = question.dealers_chance(champion.throws(question.inputs))
    return mean_over_cuts(count, by_cut, scores)


def endings_by_count_and_network(champion: Champion, count: Count, scores: Scores) -> np.ndarray:
    """Returns two estimates of each seat's chance to win by pegging out, by counting out and in a
    later deal, after one throw, as [estimate, seat, way]. The first comes from the distributions of
    points in `count`, and the second from the throw network. The caller blends them."""
    question = ask(champion, count, scores)
    numbers = champion.throws(question.inputs)
    wins = question.dealers_chance(numbers)
    by_cut = question.ways_to_win(numbers) * np.column_stack([1 - wins, wins])[..., None]
    both = np.stack([question.endings, by_cut], axis=1)
    return np.tensordot(count.chances[count.chances > 0], both, 1)


def ask(
    champion: Champion, count: Count, scores: Scores, precision: DTypeLike = float
) -> ThrowQuestion:
    """Builds the throw network's inputs for every throw and starter in `count` at these scores,
    along with the first estimate of the dealer's chance of winning, which the network corrects.

    That estimate is the stored solution at that score if there is one, and otherwise comes from the
    distributions of points in `count`. In double precision, throws that are alike tie. Single
    precision is twice as quick.
    """
    throw, cut = np.nonzero(count.chances)
    needs = Scores(*(len(champion.board.chances) - each for each in scores))
    # From here on the axes are [pone's score, dealer's score, case].
    counted = endings(count, scores, champion.board.onward[..., WIN])[..., throw, cut]
    solutions, holes_from_solved = nearest_solutions(champion, count, *needs)
    solutions, holes_from_solved = solutions[..., throw, cut], holes_from_solved[..., cut]
    # A solution takes the dealer to be sure of counting out, so pone's later wins are taken off.
    solved = solutions - counted[PONE, WINS_LATER]
    start = np.where(holes_from_solved == 0, solved, counted[DEALER].sum(axis=0))
    log_odds = log_odds_of(start.clip(_SUREST, 1 - _SUREST))

    by_ending = np.moveaxis(counted.reshape(6, *start.shape), 0, -1)
    my_needs = needs.pone[:, None, None] if count.seat == PONE else needs.dealer[:, None]
    starters = np.eye(13)[CUT_RANKS[cut]]
    about_cuts = {
        "starter": starters,
        "short_by": need_levels(my_needs - count.shows[throw, cut] + 1)[..., :11],
        "holes_from_solved": holes_from_solved[..., None] <= _HOLES,
        "log_odds": log_odds[..., None] / 3,
        "endings": np.sqrt(by_ending.round(4)) * 2,
        "nearest_solution": log_odds_of(solutions.clip(0.01, 0.99))[..., None] / 3,
    }
    shape = (*start.shape[:2], len(count.keeps))
    decision = np.arange(np.prod(shape)).reshape(shape)[..., throw].ravel()
    about_throws = _rows(_about_throws(count, needs), shape)
    inputs = THROW_INPUTS.joined(about_throws, _rows(about_cuts, start.shape), decision, precision)
    seen = count.kept[throw] + count.thrown[throw] + starters
    taken = dealt_beside(count, count.kept[throw]) - dealt_beside(count, seen)
    return ThrowQuestion(inputs, log_odds.ravel(), by_ending.reshape(-1, 2, 3), taken)


def mean_over_cuts(count: Count, by_row: np.ndarray, scores: Scores) -> np.ndarray:
    """Averages over the starters a figure that the network gave for each score, throw and starter.
    The result is [pone's score, dealer's score, throw]."""
    throw, cut = np.nonzero(count.chances)
    weights = np.eye(len(count.chances))[throw] * count.chances[throw, cut, None]
    return np.asarray(by_row.reshape(*map(len, scores), -1) @ weights)


def dealt_beside(count: Count, seen: np.ndarray) -> np.ndarray:
    """Returns how many cards of each rank the opponent is dealt on average, when I have `seen` so
    many, as [..., rank]. It lets the network allow for card removal."""
    unseen, dealt = 4.0 - seen, count.kept[0].sum() + count.thrown[0].sum()
    return np.asarray(dealt * unseen / unseen.sum(axis=-1, keepdims=True))


def _about_throws(count: Count, needs: Scores) -> dict[str, np.ndarray]:
    """Returns, by name, the throw network's inputs that do not depend on the starter: the points
    that each side needs to win, the ranks kept and thrown, and the likely pegging. Each broadcasts
    to [pone's need, dealer's need, throw, column]."""
    both = np.stack(np.broadcast_arrays(needs.pone[:, None], needs.dealer), axis=-1)
    levels = need_levels(both).reshape(*both.shape[:2], 1, -1)
    return {
        # Each seat has columns of its own for the score, which means something else to each.
        "needs_as_pone": levels * (count.seat == PONE),
        "needs_as_dealer": levels * (count.seat == DEALER),
        "ranks_kept": count.kept > 0,
        "pairs_kept": np.maximum(count.kept, 1) - 1,
        "ranks_thrown": count.thrown,
        "pone_pegs": count.pegging.ends.sum(axis=2) @ _AT_LEAST * 3 - 1,
        "dealer_pegs": count.pegging.ends.sum(axis=1) @ _AT_LEAST * 3 - 1,
        "seat": np.eye(2)[count.seat],
        "bias": np.ones(1),
    }


def _rows(inputs: dict[str, np.ndarray], shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    """Broadcasts each named [..., column] array to `shape` and flattens it to [row, column], the
    form in which the throw network takes its inputs."""
    return {
        name: np.broadcast_to(part, (*shape, part.shape[-1])).reshape(-1, part.shape[-1])
        for name, part in inputs.items()
    }
