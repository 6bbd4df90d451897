"""How the champion pegs: by the score, its own hand's points and every card that it has seen."""

from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.replies import hand_tables, laid_from, replies_in
from cribstats.analysis.champion.stakes import need_levels, stakes_of
from cribstats.analysis.pegging.lines import Front, hands_on_turn
from cribstats.models.champion import Champion
from cribstats.models.network import Inputs, softmax
from cribstats.models.play_hands import MOST_CHOICES, play_hands
from cribstats.models.play_machine import DEALER, GO, MOVES
from cribstats.models.play_policy import STEPS, PlayPolicy
from cribstats.rules import MAX_COUNT

# A card that is behind by this many points' worth of winning is laid 1/e times as often.
TEMPERATURE = 0.035
LEAST_POINT = 5e-4  # what a point counts for even where the game is decided

_AHEAD = np.arange(9)  # the further points whose worth the network is shown
_LIKELIHOOD = (0.7**_AHEAD / (2 * _AHEAD @ 0.7**_AHEAD)).astype(np.float32)
_REPLY_POINTS = np.arange(1, 7)
_ONE_OF = np.eye(MAX_COUNT + 1, dtype=np.uint8)


class Table(NamedTuple):
    """What each player knew when the play began. A line's `pair` picks the deal."""

    keeps: np.ndarray  # [seat, deal], numbered as in `play_hands`
    unseen: np.ndarray  # [seat, deal, move]: the cards of each rank that the player has not seen
    shows: np.ndarray  # [seat, deal]: the points in the player's own hand
    cribs: np.ndarray  # [seat, deal]: the points that the player expects in the crib
    scores: np.ndarray  # [seat, deal]: what a line's pegging adds to
    starters: np.ndarray  # [deal]: the rank


class Choices(NamedTuple):
    """The lines in which the player on turn has more than one rank to choose from."""

    lines: np.ndarray  # [decision]
    inputs: Inputs
    option: np.ndarray  # [row]: as in `play_hands`
    point: np.ndarray  # [decision]: what a point is worth there, in the chance of winning


class _Moment(NamedTuple):
    """Decisions, as the player on turn sees them."""

    seat: np.ndarray
    state: np.ndarray
    hand: np.ndarray
    own_laid: np.ndarray  # as a hand
    their_laid: np.ndarray
    unseen: np.ndarray  # [decision, move]
    own: np.ndarray  # the score
    theirs: np.ndarray
    show: np.ndarray  # my hand's points
    their_show: np.ndarray  # the points in the cards that they have laid, with the starter
    crib: np.ndarray


class _Worth(NamedTuple):
    """What further points are worth, as multiples of one average `point`."""

    point: np.ndarray  # [decision]
    gains: np.ndarray  # [decision, points to me]
    losses: np.ndarray  # [decision, points to them]


class ChampionPlay:
    """The champion's strategy in either seat, for the deals of one table."""

    def __init__(self, champion: Champion, expert: PlayPolicy, table: Table) -> None:
        self._champion, self._expert, self._table = champion, expert, table
        self._target = len(champion.board.chances)

    def chances(self, front: Front, lines: np.ndarray | None = None) -> np.ndarray:
        """[line, option]. A hand that must say go has it as option 0.

        With `lines`, a mask, the others are given their first option and cost nothing.
        """
        return self.chances_at(self.choices(front, lines), len(front.state))

    def chances_at(self, choices: Choices, lines: int) -> np.ndarray:
        values = np.full((MOST_CHOICES, len(choices.lines)), -np.inf, np.float32)
        values[choices.option, choices.inputs.decision] = self._champion.cards(choices.inputs)
        chances = np.zeros((lines, MOST_CHOICES), np.float32)
        chances[:, 0] = 1
        chances[choices.lines] = softmax(values.T / TEMPERATURE)
        return chances

    def choices(self, front: Front, lines: np.ndarray | None = None) -> Choices:
        """What the network is shown of each decision, and of each card that may be laid in it."""
        options = self._expert.choices(front.state, hands_on_turn(self._expert, front))
        deciding = np.flatnonzero(options > 1 if lines is None else (options > 1) & lines)
        front, options = front.pick(deciding), options.take(deciding)
        moment = self._moment(front)
        worth = self._worth(moment)
        decision, option = np.nonzero(np.arange(MOST_CHOICES) < options[:, None])
        by_expert = self._expert.chances(front.state, front.offset, moment.hand)[decision, option]
        cards = self._about_cards(moment, worth, decision, option, by_expert / STEPS)
        inputs = Inputs(self._about_situations(moment, worth), cards, decision)
        return Choices(deciding, inputs, option, worth.point)

    def _moment(self, front: Front) -> _Moment:
        table, tables = self._table, hand_tables()
        seat = self._expert.machine.turn.take(front.state).astype(np.intp)
        deal, dealing = front.lines.pair.astype(np.intp), seat == DEALER

        def mine_and_theirs(pone: np.ndarray, dealer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return np.where(dealing, dealer, pone), np.where(dealing, pone, dealer)

        hand, their_hand = mine_and_theirs(front.pone_hand, front.dealer_hand)
        pegged, they_pegged = mine_and_theirs(front.lines.pone, front.lines.dealer)
        their_laid = laid_from(table.keeps[1 - seat, deal], their_hand)
        before = table.unseen[seat, deal]
        return _Moment(
            seat,
            front.state,
            hand,
            own_laid=laid_from(table.keeps[seat, deal], hand),
            their_laid=their_laid,
            unseen=before - np.minimum(tables.copies.take(their_laid, axis=0), before),
            own=np.minimum(table.scores[seat, deal] + pegged, self._target - 1),
            theirs=np.minimum(table.scores[1 - seat, deal] + they_pegged, self._target - 1),
            show=table.shows[seat, deal],
            their_show=tables.shows[their_laid, table.starters.take(deal)],
            crib=table.cribs[seat, deal],
        )

    def _worth(self, moment: _Moment) -> _Worth:
        wins, ahead = stakes_of(self._champion).after_play, _AHEAD[:, None]
        size = wins.shape[-1]
        here = (moment.seat * size + moment.own + moment.show) * size + moment.theirs
        mine = np.where(moment.own + ahead >= self._target, 1, wins.take(here + ahead * size))
        theirs = np.where(moment.theirs + ahead >= self._target, 0, wins.take(here + ahead))
        for_points = (LEAST_POINT * ahead).astype(np.float32)
        gains = np.maximum(mine - mine[0], 0) + for_points
        losses = np.maximum(theirs[0] - theirs, 0) + for_points
        point = _LIKELIHOOD @ (gains + losses)
        return _Worth(point, (gains / point).T, (losses / point).T)

    def _about_situations(self, moment: _Moment, worth: _Worth) -> np.ndarray:
        tables = hand_tables()
        need, their_need = self._target - moment.own, self._target - moment.theirs
        numbers = [moment.seat, (moment.crib - 4.5) / 3, np.log(worth.point) / 3 + 1]
        features = [
            tables.copies.take(moment.own_laid, axis=0)[:, :GO],
            tables.copies.take(moment.their_laid, axis=0)[:, :GO],
            moment.unseen[:, :GO] - np.float32(3.3),
            _ONE_OF[:5, :4].take(tables.size.take(moment.own_laid), axis=0),
            _ONE_OF[:5, :5].take(tables.size.take(moment.their_laid), axis=0),
            need_levels(need),
            need_levels(their_need),
            need_levels(need - moment.show + 1)[:, :10],
            need_levels(their_need - moment.their_show)[:, 1:13:2],
            worth.gains[:, 1:] * (6 * _LIKELIHOOD[1:]),
            worth.losses[:, 1:] * (6 * _LIKELIHOOD[1:]),
            np.stack([*numbers, np.ones(len(need))], axis=1),
        ]
        return np.concatenate(features, axis=1, dtype=np.float32)

    def _about_cards(
        self,
        moment: _Moment,
        worth: _Worth,
        decision: np.ndarray,
        option: np.ndarray,
        by_expert: np.ndarray,
    ) -> np.ndarray:
        machine, hands, replies = self._expert.machine, play_hands(), replies_in(self._expert)
        cell = moment.hand.take(decision) * MOST_CHOICES + option
        rank, left = hands.ranks.take(cell), hands.after.take(cell)
        edge = moment.state.take(decision) * MOVES + rank
        after, points = machine.following.take(edge).astype(np.intp), replies.points.take(edge)
        passes = machine.turn.take(after) == 1 - moment.seat.take(decision)

        # Each is [row, their move]. If the turn stays with me, they make none.
        unseen = moment.unseen.take(decision, axis=0)
        fitting = replies.fits.take(after * passes, axis=0) * unseen * passes[:, None]
        their_points = replies.points.take(after * passes, axis=0)
        my_ranks = hand_tables().ranks[:3].take(left, axis=1)
        my_answers = replies.answers.take(after * passes * MOVES + my_ranks, axis=0).max(axis=0)
        my_answers *= passes[:, None]
        again = replies.points.take(after * MOVES + my_ranks).max(axis=0) * ~passes

        def cards_where(chosen: np.ndarray) -> np.ndarray:
            return np.asarray((fitting * chosen) @ np.full(MOVES, 0.1, np.float32))

        def enough(scored: np.ndarray, needed: np.ndarray) -> np.ndarray:
            return np.asarray(scored >= np.clip(needed, 1, 99).astype(np.uint8)[:, None])

        need = self._target - moment.own.take(decision) - points
        threats = np.array([cards_where(their_points >= least) for least in _REPLY_POINTS.tolist()])
        each_point = np.diff(np.minimum(worth.losses[:, : len(threats) + 1], 20)).T
        gain = worth.gains[decision, np.minimum(points, _AHEAD[-1])]
        numbers = [
            by_expert,
            by_expert > 0,
            passes,
            points / np.float32(2),
            points > 0,
            need <= 0,
            np.minimum(gain, 20) / 3,
            again / np.float32(2),
            cards_where(fitting > 0) / 3,
            *threats,
            (threats * each_point.take(decision, axis=1)).sum(axis=0) / 3,
            cards_where(enough(their_points, self._target - moment.theirs.take(decision))),
            cards_where(my_answers > 0) / 2,
            cards_where(my_answers) / 4,
            cards_where(my_answers * (their_points > 0)) / 2,
            cards_where(enough(my_answers, need)),
            cards_where(enough(my_answers, need - moment.show.take(decision))),
        ]
        features = [
            _ONE_OF[:GO, :GO].take(rank, axis=0),
            _ONE_OF.take(replies.counts.take(after), axis=0),
            hand_tables().copies.take(left, axis=0)[:, :GO],
            their_points[:, :GO] * np.float32(0.4),
            my_answers * np.float32(0.3),
            np.array(numbers, np.float32).T,
        ]
        return np.concatenate(features, axis=1, dtype=np.float32)
