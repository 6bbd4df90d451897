"""How the champion pegs: by the score, its own hand's points and every card that it has seen.

`ChampionPlay` is the policy. Most of it builds the card network's inputs, from tables of the
replies to each card and from the `Knowledge` that each player has. It takes many unfinished plays
at once, and calls each a *line*. An *option* is one of the ranks in a hand, lowest first.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.champion.tables import last_deal, need_levels, solved_among, wins_after_play
from cribstats.analysis.pegging import LinesInPlay, hands_on_turn
from cribstats.cards import PIPS
from cribstats.models.champion import Champion, kinds_of
from cribstats.models.memory import kept_with_model
from cribstats.models.network import CARD_INPUTS, Inputs, Named, softmax
from cribstats.models.play import (
    DEALER,
    FIRST,
    GO,
    MOST_CHOICES,
    MOVES,
    NO_MOVE,
    PONE,
    STEPS,
    PlayPolicy,
    play_hands,
)
from cribstats.rules import MAX_COUNT
from cribstats.scoring.combinatorics import rank_counts, rank_sets, set_numbers
from cribstats.scoring.tables import SCORES, hand_points


class Replies(NamedTuple):
    """What the player on turn can do in each state of the play's machine."""

    counts: np.ndarray  # [state]. Where states that play alike were merged, the count of one
    fits: np.ndarray  # [state, move]: 1 if the player on turn may make it
    points: np.ndarray  # [state, move]: what it scores for that player


class HandTables(NamedTuple):
    """Facts about each hand in the play, indexed by its number in `play_hands`."""

    copies: np.ndarray  # [hand, move]: of each rank, and 0 for a go
    ranks: np.ndarray  # [position, hand], padded with GO
    size: np.ndarray
    shows: np.ndarray  # [hand, starter's rank]: its fifteens, pairs and runs
    keys: np.ndarray  # they rise with the hand's number, and add up as hands do, but for the size


@kept_with_model()
def replies_in(policy: PlayPolicy) -> Replies:
    """Returns tables of the running count in each state of the play, of the moves that are legal
    there and of what each scores. The card network's inputs are looked up in them."""
    machine = policy.machine
    fits = machine.following != NO_MOVE
    sign = np.where(machine.turn == DEALER, 1, -1).astype(np.int8)
    points = np.maximum(machine.points * sign[:, None], 0).astype(np.uint8)
    points[:, GO] = 0
    return Replies(_counts(policy), fits.view(np.uint8), points)


def best_answers(policy: PlayPolicy, states: np.ndarray, my_ranks: np.ndarray) -> np.ndarray:
    """Returns the most that I could score with one of `my_ranks[position, row]`, after each move
    that the opponent may make in `states[row]`, as [row, move]. The card network uses it to see
    traps."""
    machine, (states, place) = policy.machine, np.unique(states, return_inverse=True)
    after = machine.following.take(states, axis=0)
    passes = (after != NO_MOVE) & (machine.turn.take(after) != machine.turn[states, None])
    answers = replies_in(policy).points.take(after, axis=0) * passes[..., None]
    by_my_rank = answers.transpose(0, 2, 1).reshape(-1, MOVES)
    return np.asarray(by_my_rank.take(place * MOVES + my_ranks, axis=0).max(axis=0))


@cache
def hand_tables() -> HandTables:
    """Returns look-up tables of every hand of up to four ranks: its ranks, its size and what it
    shows with each starter. The card network's inputs are made from them."""
    copies = np.zeros((FIRST[-1], MOVES), np.uint8)
    ranks, shows = np.full((4, FIRST[-1]), GO), np.zeros((FIRST[-1], 13), np.intp)
    for size in range(1, 5):
        hands = slice(FIRST[size], FIRST[size + 1])
        copies[hands, :GO], ranks[:size, hands] = rank_counts(size), rank_sets(size).T
        shows[hands] = hand_points(size)
    digits = 8 ** np.arange(13, dtype=np.int64)  # in a browser, a plain integer has 32 bits
    keys = copies @ np.append(digits, 0) + copies.sum(axis=1, dtype=np.int64) * 8**13
    return HandTables(copies, ranks, copies.sum(axis=1, dtype=np.intp), shows, keys)


def laid_from(keep: np.ndarray, hand: np.ndarray) -> np.ndarray:
    """Returns the cards already laid, which are each `keep` less the `hand` that is left. All three
    are rank sets, numbered as in `play_hands`."""
    keys = hand_tables().keys
    return np.asarray(keys.searchsorted(keys.take(keep) - keys.take(hand)))


def _counts(policy: PlayPolicy) -> np.ndarray:
    """Returns the running count (0 to 31) in each state of the play, as an input for the card
    network. The play's state machine does not store it, so it is found by following every move from
    the lead."""
    machine = policy.machine
    counts, states = np.zeros(len(machine.turn), np.int8), np.zeros(1, np.intp)
    pips = np.array([*PIPS, 0], np.int8)
    while len(states):
        following = machine.following.take(states, axis=0)
        edges = np.flatnonzero(following != NO_MOVE)
        after, count = following.take(edges), (counts[states, None] + pips).take(edges)
        restarted = (count > MAX_COUNT - max(PIPS)) & (machine.limit.take(after) == 13)
        counts.put(after, np.minimum(count, MAX_COUNT) * ~restarted)
        states = np.flatnonzero(np.bincount(after))
    return counts


class Knowledge(NamedTuple):
    """All that each player knows at the lead, in many deals. An unfinished play names its deal by
    `Lines.pair`."""

    keeps: np.ndarray  # [seat, deal], numbered as in `play_hands`
    unseen: np.ndarray  # [seat, deal, move]: the cards of each rank that the player has not seen
    shows: np.ndarray  # [seat, deal]: the points in the player's own hand
    cribs: np.ndarray  # [seat, deal]: the points that the player expects in the crib
    scores: np.ndarray  # [seat, deal]: what a line's pegging adds to
    starters: np.ndarray  # [deal]: the rank

    @classmethod
    def of(
        cls,
        champion: Champion,
        keeps: np.ndarray,
        shows: np.ndarray,
        scores: np.ndarray,
        starters: np.ndarray,
        thrown: np.ndarray | None = None,
    ) -> "Knowledge":
        """Returns what each player knows at the lead in many deals, for the card network's inputs.
        To the keeps, their points (`shows`) and the scores, it adds the cards that each player has
        not seen and the points that each expects in the crib.

        `thrown` has the sorted ranks of [seat, deal, position]. Without it the throws are hidden,
        and both expect an average crib. `shows` and `scores` are broadcast to [seat, deal].
        """
        seen = hand_tables().copies[keeps, :GO] + rank_counts(1)[starters]
        if thrown is None:
            cribs = (champion.board.cribs @ np.arange(SCORES)).take(starters)
        else:
            throws = set_numbers(thrown)
            seen += rank_counts(thrown.shape[-1])[throws]
            cribs = _mean_cribs(champion)[[[PONE], [DEALER]], throws, starters]
        unseen = np.zeros((*keeps.shape, MOVES), np.uint8)
        unseen[..., :GO] = np.maximum(4 - seen, 0)
        shows, cribs, scores, _ = np.broadcast_arrays(shows, cribs, scores, keeps)
        return cls(keeps, unseen, shows, cribs, scores, starters)


@kept_with_model()
def _mean_cribs(champion: Champion) -> np.ndarray:
    """Returns the points expected in the crib, as [seat, thrown set, starter's rank]."""
    return np.asarray(champion.averages.cribs @ np.arange(SCORES, dtype=np.float32))


# A card that is behind by this many points' worth of winning is laid 1/e times as often.
CARD_TEMPERATURE = 0.035
# The card network is trained to value a point at this many games, beyond what it does to win, so
# that it pegs sensibly in a decided game.
LEAST_POINT = 5e-4

_AHEAD = np.arange(9)  # the further points whose worth the network is shown
# How much each of those counts in the worth of an average point.
_LIKELIHOOD = (0.7**_AHEAD / (2 * _AHEAD @ 0.7**_AHEAD)).astype(np.float32)
_REPLY_POINTS = range(1, 7)
_ONE_HOT = np.eye(MAX_COUNT + 1, dtype=np.uint8)


class Choices(NamedTuple):
    """The unfinished plays in which the player on turn has more than one rank to choose from, with
    the card network's inputs. Each such play is a decision, and each of its ranks a row."""

    lines: np.ndarray  # [decision]
    inputs: Inputs
    option: np.ndarray  # [row]: as in `play_hands`
    point: np.ndarray  # [decision]: what a point is worth there, in the chance of winning


class _PlayerView(NamedTuple):
    """A batch of decisions in the play, as the player on turn sees them."""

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


class _AfterCard(NamedTuple):
    """What follows each card that may be laid. The last three are [row, their move]."""

    rank: np.ndarray
    left: np.ndarray  # my hand without it
    total: np.ndarray  # the running count
    points: np.ndarray
    passes: np.ndarray  # whether it is then their turn
    again: np.ndarray  # if not, the most that my next card scores
    fitting: np.ndarray  # the unseen cards that they may lay
    their_points: np.ndarray
    my_answers: np.ndarray  # the most that I then score

    def cards(self, weights: np.ndarray) -> np.ndarray:
        """Returns a weighted count of the unseen cards that the opponent could lay after each card
        of mine, as an input for the card network. `weights[my card, their move]` picks out or
        weights the replies of interest, such as those that score. The count is divided by ten for
        scale."""
        return np.asarray((self.fitting * weights) @ np.full(MOVES, 0.1, np.float32))


class ChampionPlay:
    """The champion's policy for laying cards, in either seat, for the deals of one `Knowledge`."""

    def __init__(self, champion: Champion, expert: PlayPolicy, known: Knowledge) -> None:
        self._champion, self._expert, self._known = champion, expert, known
        self._target = len(champion.board.chances)

    def chances(self, in_play: LinesInPlay) -> np.ndarray:
        """Returns the chance that the champion lays each rank that it holds, in each of many
        unfinished plays, as [play, option]. The options are its different ranks, lowest first. A
        forced go is option 0."""
        solved, first_cards = self.solved_first_cards(in_play)
        chances = self.chances_at(self.choices(in_play, but=solved), len(in_play.state))
        chances[solved] = first_cards
        return chances

    def chances_at(self, choices: Choices, lines: int) -> np.ndarray:
        """Runs the card network on the inputs in `choices`, and returns the chance of laying each
        rank held (an option), as [play, option]. `lines` is the number of unfinished plays. In
        those with no choice of card, option 0 is certain."""
        values = np.full((MOST_CHOICES, len(choices.lines)), -np.inf, np.float32)
        values[choices.option, choices.inputs.decision] = self._champion.cards(choices.inputs)
        chances = np.zeros((lines, MOST_CHOICES), np.float32)
        chances[:, 0] = 1
        chances[choices.lines] = softmax(values.T / CARD_TEMPERATURE)
        return chances

    def choices(self, in_play: LinesInPlay, but: np.ndarray | None = None) -> Choices:
        """Builds the card network's inputs for each unfinished play that has a choice of card,
        except the plays numbered in `but`."""
        options = self._expert.choices(in_play.state, hands_on_turn(self._expert, in_play))
        if but is not None:
            options[but] = 0
        deciding = np.flatnonzero(options > 1)
        in_play, options = in_play.pick(deciding), options.take(deciding)
        view = self._view(in_play)
        worth = self._worth(view)
        decision, option = np.nonzero(np.arange(MOST_CHOICES) < options[:, None])
        steps = self._expert.chances(in_play.state, in_play.offset, view.hand)
        by_expert = steps[decision, option] / STEPS
        situations = self._about_situations(view, worth)
        cards = self._about_cards(view, worth, decision, option, by_expert)
        inputs = CARD_INPUTS.joined(situations, cards, decision, np.float32)
        return Choices(deciding, inputs, option, worth.point)

    def solved_first_cards(self, in_play: LinesInPlay) -> tuple[np.ndarray, np.ndarray]:
        """Looks up the leads and replies for which there is a stored strategy, because the game is
        so near its end that the deal has been solved. These take the place of the network's
        choices.

        It returns the indices of those plays, and the chance of laying each rank held in each.
        """
        known, left = self._known, self._expert.machine.left
        lines = np.flatnonzero(left[in_play.state, DEALER] == left[0, DEALER])
        deals, chances = in_play.lines.pair.take(lines), np.zeros((len(lines), MOST_CHOICES))
        first_keep = FIRST[left.item(0, DEALER)]
        for needs, places in solved_among(self._champion, known.scores.take(deals, axis=1)):
            solution, deal = last_deal(self._champion, needs), deals.take(places)
            here = in_play.pick(lines.take(places))
            keep = hands_on_turn(self._expert, here) - first_keep
            kind = kinds_of(needs.pone - known.shows[PONE].take(deal).astype(int)).argmax(axis=1)
            led = hand_tables().ranks[0].take(laid_from(known.keeps[PONE, deal], here.pone_hand))
            leads, replies = solution.leads[kind, keep], solution.replies[led % GO, keep]
            chances[places] = np.where(led[:, None] == GO, leads, replies)
        solved = chances.any(axis=1)
        return lines[solved], chances[solved]

    def _view(self, in_play: LinesInPlay) -> _PlayerView:
        """Returns what the player on turn knows in each unfinished play, from which the card
        network's inputs are made."""
        known, tables = self._known, hand_tables()
        seat = self._expert.machine.turn.take(in_play.state).astype(np.intp)
        deal, dealing = in_play.lines.pair.astype(np.intp), seat == DEALER

        def mine_and_theirs(pone: np.ndarray, dealer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return np.where(dealing, dealer, pone), np.where(dealing, pone, dealer)

        hand, their_hand = mine_and_theirs(in_play.pone_hand, in_play.dealer_hand)
        pegged, they_pegged = mine_and_theirs(in_play.lines.pone, in_play.lines.dealer)
        their_laid = laid_from(known.keeps[1 - seat, deal], their_hand)
        before = known.unseen[seat, deal]
        return _PlayerView(
            seat,
            in_play.state,
            hand,
            own_laid=laid_from(known.keeps[seat, deal], hand),
            their_laid=their_laid,
            unseen=before - np.minimum(tables.copies.take(their_laid, axis=0), before),
            own=np.minimum(known.scores[seat, deal] + pegged, self._target - 1),
            theirs=np.minimum(known.scores[1 - seat, deal] + they_pegged, self._target - 1),
            show=known.shows[seat, deal],
            their_show=tables.shows[their_laid, known.starters.take(deal)],
            crib=known.cribs[seat, deal],
        )

    def _worth(self, view: _PlayerView) -> _Worth:
        """Returns what pegging 0 to 8 more points would add to my chance of winning, and what
        conceding them would cost, in each decision. These tell the card network how much the score
        favours offence or defence."""
        wins, ahead = wins_after_play(self._champion), _AHEAD[:, None]
        size = wins.shape[-1]
        here = (view.seat * size + view.own + view.show) * size + view.theirs
        mine = np.where(view.own + ahead >= self._target, 1, wins.take(here + ahead * size))
        theirs = np.where(view.theirs + ahead >= self._target, 0, wins.take(here + ahead))
        for_points = (LEAST_POINT * ahead).astype(np.float32)
        gains = np.maximum(mine - mine[0], 0) + for_points
        losses = np.maximum(theirs[0] - theirs, 0) + for_points
        point = _LIKELIHOOD @ (gains + losses)
        return _Worth(point, (gains / point).T, (losses / point).T)

    def _about_situations(self, view: _PlayerView, worth: _Worth) -> Named:
        """Returns, by name, the card network's inputs that describe a turn rather than one
        candidate card: the cards laid and unseen, the points that each side needs, and what a point
        is worth."""
        tables = hand_tables()
        need, their_need = self._target - view.own, self._target - view.theirs
        return {
            "own_laid": tables.copies.take(view.own_laid, axis=0)[:, :GO],
            "their_laid": tables.copies.take(view.their_laid, axis=0)[:, :GO],
            "unseen": view.unseen[:, :GO] - np.float32(3.3),
            "own_cards_down": _ONE_HOT[:5, :4].take(tables.size.take(view.own_laid), axis=0),
            "their_cards_down": _ONE_HOT[:5, :5].take(tables.size.take(view.their_laid), axis=0),
            "need": need_levels(need),
            "their_need": need_levels(their_need),
            "need_after_show": need_levels(need - view.show + 1)[:, :10],
            "their_need_after_show": need_levels(their_need - view.their_show)[:, 1:13:2],
            "gains": worth.gains[:, 1:] * (6 * _LIKELIHOOD[1:]),
            "losses": worth.losses[:, 1:] * (6 * _LIKELIHOOD[1:]),
            "seat": view.seat,
            "crib": (view.crib - 4.5) / 3,
            "point_worth": np.log(worth.point) / 3 + 1,
            "bias": np.ones(len(need)),
        }

    def _about_cards(
        self,
        view: _PlayerView,
        worth: _Worth,
        decision: np.ndarray,
        option: np.ndarray,
        by_expert: np.ndarray,
    ) -> Named:
        """Returns, by name, the card network's inputs that describe each candidate card, such as
        what it scores and what replies it allows.

        Each card is given by the turn that it belongs to (`decision`) and its index among the ranks
        held (`option`). `by_expert` is how often the solved strategy for points lays it.
        """
        laid = self._lay(view, decision, option)
        need = self._target - view.own.take(decision) - laid.points
        their_need = self._target - view.theirs.take(decision)
        gain = worth.gains[decision, np.minimum(laid.points, _AHEAD[-1])]
        return {
            "rank": _ONE_HOT[:GO, :GO].take(laid.rank, axis=0),
            "count": _ONE_HOT.take(laid.total, axis=0),
            "cards_left": hand_tables().copies.take(laid.left, axis=0)[:, :GO],
            "their_points": laid.their_points[:, :GO] * np.float32(0.4),
            "my_answers": laid.my_answers * np.float32(0.3),
            "expert_chance": by_expert,
            "expert_ever": by_expert > 0,
            "passes": laid.passes,
            "points": laid.points / np.float32(2),
            "scores": laid.points > 0,
            "pegs_out": need <= 0,
            "gain": np.minimum(gain, 20) / 3,
            "scores_again": laid.again / np.float32(2),
            **_threats(laid, worth.losses.take(decision, axis=0), their_need),
            **_chances_to_answer(laid, need, need - view.show.take(decision)),
        }

    def _lay(self, view: _PlayerView, decision: np.ndarray, option: np.ndarray) -> _AfterCard:
        """Looks one move ahead from each candidate card, for the card network's inputs. It returns
        what the card scores, the opponent's possible replies and their points, and my best
        answers."""
        machine, hands, replies = self._expert.machine, play_hands(), replies_in(self._expert)
        cell = view.hand.take(decision) * MOST_CHOICES + option
        rank, left = hands.ranks.take(cell), hands.after.take(cell)
        edge = view.state.take(decision) * MOVES + rank
        after = machine.following.take(edge).astype(np.intp)
        passes = machine.turn.take(after) == 1 - view.seat.take(decision)

        # If the turn stays with me they make no move, and state 0, where none scores, stands in.
        theirs, my_ranks = after * passes, hand_tables().ranks[:3].take(left, axis=1)
        unseen = view.unseen.take(decision, axis=0) * passes[:, None]
        answers = best_answers(self._expert, theirs, my_ranks)
        return _AfterCard(
            rank,
            left,
            total=replies.counts.take(after),
            points=replies.points.take(edge),
            passes=passes,
            again=replies.points.take(after * MOVES + my_ranks).max(axis=0) * ~passes,
            fitting=replies.fits.take(theirs, axis=0) * unseen,
            their_points=replies.points.take(theirs, axis=0),
            my_answers=answers * passes[:, None],
        )


def _threats(laid: _AfterCard, losses: np.ndarray, their_need: np.ndarray) -> Named:
    """Returns the card network's inputs that count the unseen cards which the opponent may reply
    with, and what those score."""
    scoring = np.array([laid.cards(laid.their_points >= least) for least in _REPLY_POINTS])
    each_point = np.diff(np.minimum(losses[:, : len(scoring) + 1], 20)).T
    return {
        "replies": laid.cards(laid.fitting > 0) / 3,
        "replies_scoring": scoring.T,
        "replies_cost": (scoring * each_point).sum(axis=0) / 3,
        "replies_fatal": laid.cards(_enough(laid.their_points, their_need)),
    }


def _chances_to_answer(laid: _AfterCard, need: np.ndarray, short: np.ndarray) -> Named:
    """Returns the card network's inputs that count the opponent's replies which I could score on.
    `short` is the points that I would still need after counting my hand."""
    answers = laid.my_answers
    return {
        "answers": laid.cards(answers > 0) / 2,
        "answer_points": laid.cards(answers) / 4,
        "counter_points": laid.cards(answers * (laid.their_points > 0)) / 2,
        "answers_pegging_out": laid.cards(_enough(answers, need)),
        "answers_counting_out": laid.cards(_enough(answers, short)),
    }


def _enough(scored: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """Returns whether each of `scored[row, move]` is at least one point and reaches the points
    `needed` in its row. The card network uses it to see which moves would win the game."""
    return np.asarray(scored >= np.clip(needed, 1, 99).astype(np.uint8)[:, None])
