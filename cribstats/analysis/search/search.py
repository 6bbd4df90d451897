"""My best response to an opponent: what each card is worth, if I go on in the best way.

The *reach* is the chance that the opponent holds a hand and plays so. It goes down the tree to its
leaves. Each leaf is worth its payoff times its reach, summed over their hands. Those values then go
back up: their moves add, and I take the best of mine.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from cribstats.analysis.outcome import unproven
from cribstats.analysis.ranking import TIE
from cribstats.analysis.search.beliefs import Beliefs, after_gos
from cribstats.analysis.search.tree import (
    ANSWER,
    NEVER_OUT,
    REPLY,
    TALLY,
    Level,
    Nodes,
    PlayRules,
    Tree,
)
from cribstats.analysis.winning.after_play import GameWorth, LineChances
from cribstats.models.play import GO, MOVES
from cribstats.scoring.combinatorics import set_count
from cribstats.stakes import USUAL_STAKES, Stakes

NO_REPLY = MOVES  # after my card it is my turn again, or the play is over


class Reply(NamedTuple):
    """One move that the opponent may make after a card of mine, and my answer to it."""

    move: int  # a rank, or GO
    chance: float
    points: int
    answer: int | None  # my best move then, if it is my turn and the play goes on
    answer_points: int


class Ends(NamedTuple):
    """Every way that the play may end after each card, if I follow one best response. Each array is
    [end]."""

    card: np.ndarray  # the place of my card, among those that I may lay
    reply: np.ndarray  # their move after it, or NO_REPLY
    chance: np.ndarray  # given that card. It is never 0
    leaf: np.ndarray  # its node in the tree
    keep: np.ndarray  # theirs
    tally: np.ndarray
    own: np.ndarray  # the points pegged, from that card on
    theirs: np.ndarray

    def mean(self, figure: np.ndarray) -> np.ndarray:
        """Returns the expected value of `figure[end]` for each card that I may lay, over the ways
        that the play may then end."""
        return np.bincount(self.card, self.chance * figure)

    def by_reply(self, figure: np.ndarray | int) -> np.ndarray:
        """Returns each card's expected value of `figure[end]`, split by the opponent's reply, as
        [card, their move]."""
        cells, cards = self.card * (NO_REPLY + 1) + self.reply, self.card.max() + 1
        return np.bincount(cells, self.chance * figure, cards * (NO_REPLY + 1)).reshape(cards, -1)

    def chance_of(self, event: np.ndarray, by_reply: bool = False) -> np.ndarray:
        """Returns the chance of an event after each card, or each [card, their move], from its
        chance at each end.

        It is 0 or 1 only if it is so at every end. The ends leave out nothing that the cards allow,
        so that is a proof.
        """
        add_up = self.by_reply if by_reply else self.mean
        happens, fails = add_up(event), add_up(1 - event)
        chance = happens / np.maximum(happens + fails, 1e-300)
        return np.where((happens > 0) & (fails > 0), unproven(chance), chance)


class _PayoffLayout(NamedTuple):
    """The layout of a [their keep, tally] table of payoffs. After the play the game depends on only
    those two, so that table has far fewer cells than the tree has ends."""

    keeps: np.ndarray  # that they may have
    tallies: np.ndarray  # that the play may end with
    row_starts: np.ndarray  # [keep]: where its row starts in that table
    columns: np.ndarray  # [tally]: its place in a row


class Search:
    """Finds my best response from one turn. Results are [rank that I may lay, lowest first]."""

    def __init__(self, beliefs: Beliefs, stakes: Stakes = USUAL_STAKES) -> None:
        self.beliefs, self._stakes = beliefs, stakes
        root = tuple(column.item() for column in beliefs.node)
        self.tree = _tree_from(beliefs.play_rules, root, beliefs.cards)
        self.reach = list(self._reach_of_leaves())  # by stage: [leaf, their hand]

    @cached_property
    def for_points(self) -> "BestResponse":
        """Returns my best way to finish the play if the aim is the most pegging net of the
        opponent's, whatever the score. It includes the value of each card that I may lay now."""
        tallies = [stage.pegged for stage in self.tree.stages]
        payoffs = [np.subtract(*self.tree.since_root(each)) for each in tallies]
        return BestResponse(self.tree, self.reach, tallies, payoffs)

    @cached_property
    def for_the_game(self) -> "BestResponse":
        """Returns my best way to finish the play if the aim is the game's result, with wins and
        skunks rewarded as the stakes say. It includes the value of each card, and needs a score."""
        tallies, payoffs = [stage.counted for stage in self.tree.stages], []
        layout = self._layout(tallies)
        worths = self._game.worths(layout.keeps, *self.tree.since_root(layout.tallies))
        for stage in self.tree.stages:
            row_starts = layout.row_starts.take(stage.keeps)
            cells = row_starts.take(stage.leaves.nodes.laid, axis=0)
            cells += layout.columns.take(stage.counted)
            payoffs.append(worths.take(cells))
        return BestResponse(self.tree, self.reach, tallies, payoffs)

    @property
    def best(self) -> "BestResponse":
        """The best response that the advice follows: for the game if there is a score, and
        otherwise for points."""
        return self.for_the_game if self.beliefs.position else self.for_points

    def chances(self) -> LineChances:
        """Returns my chances to win, skunk and be skunked, at each way that the play may end if I
        follow the best response for the game."""
        ends = self.for_the_game.ends
        layout = self._layout([ends.tally])
        tables = self._game.chances(layout.keeps, *self.tree.since_root(layout.tallies))
        cells = layout.row_starts.take(ends.keep) + layout.columns.take(ends.tally)
        return LineChances(*(table.take(cells) for table in tables))

    def _reach_of_leaves(self) -> Iterator[np.ndarray]:
        """Yields the chance that the opponent holds each hand and plays to each leaf, as [leaf,
        their hand], for each stage of the tree in turn. Payoffs are weighted by it."""
        reach = self.beliefs.reach
        for stage in self.tree.stages:
            cards, in_all = stage.cards, reach.sum(axis=0) if len(reach) > 1 else reach[0]
            yield after_gos(in_all, stage.leaves.entries, stage.leaves.nodes, cards)
            if len(stage.card_ranks):
                reach = after_gos(reach, stage.turns.entries, stage.turns.nodes, cards)
                # Their style matters only while they have a choice to come.
                reach = self.beliefs.after_cards(
                    stage.turns.nodes, cards, reach, stage.card_turns, stage.card_ranks, cards > 2
                )

    @cached_property
    def _game(self) -> GameWorth:
        beliefs = self.beliefs
        assert beliefs.position
        return GameWorth(beliefs.turn, beliefs.opponent, beliefs.position, self._stakes)

    def _layout(self, ending_with: Sequence[np.ndarray]) -> _PayoffLayout:
        """Plans the table of what the game is worth after the play. It has a row for each keep that
        the opponent may hold, and a column for each total of pegging in `ending_with`."""
        occurs = np.zeros(TALLY * TALLY, bool)
        for some in ending_with:
            occurs[some] = True
        keeps, tallies = self.beliefs.turn.their_possible_keeps, np.flatnonzero(occurs)
        rows = np.zeros(set_count(self.tree.play_rules.kept), int)
        columns = np.zeros(len(occurs), int)
        rows[keeps], columns[tallies] = np.arange(len(keeps)) * len(tallies), range(len(tallies))
        return _PayoffLayout(keeps, tallies, rows, columns)


@lru_cache(1)  # the search against an expert comes next, from the same root
def _tree_from(play_rules: PlayRules, root: tuple[int, ...], cards: int) -> Tree:
    return Tree(play_rules, Nodes.one(*root), cards)


class BestResponse:
    """A best response: my best move at every node, for one payoff.

    `reach`, `tallies` and `payoffs` each have a [leaf, their hand] array for each stage of the
    tree: the chance of that end, both players' pegging in it, and what it is worth to me.
    """

    def __init__(
        self,
        tree: Tree,
        reach: Sequence[np.ndarray],
        tallies: Sequence[np.ndarray],
        payoffs: Sequence[np.ndarray],
    ) -> None:
        self._tree, self._reach, self._tallies = tree, reach, tallies
        pairs = zip(reach, payoffs, strict=True)
        self._values = self._backed_up([np.einsum("lh,lh->l", *pair) for pair in pairs])
        self.values = self._values[self._tree.levels[0].numbers]  # of each card that I may lay

    @cached_property
    def ends(self) -> Ends:
        """Returns every way that the play may end after each card that I may lay now, if I then
        play my best, with its chance and each side's pegging. The advice's figures are averages
        over these."""
        (first_cards, their_replies), parts = self.followed, []
        for stage, reach, tally in zip(self._tree.stages, self._reach, self._tallies, strict=True):
            reached = np.flatnonzero(first_cards.take(stage.leaves.numbers) >= 0)
            at, hand = np.nonzero(reach.take(reached, axis=0))
            leaf = reached.take(at)
            node, cell = stage.leaves.numbers.take(leaf), leaf * reach.shape[1] + hand
            keep = stage.keeps[stage.leaves.nodes.laid.take(leaf), hand]
            parts.append((node, reach.take(cell), keep, tally.take(cell)))
        node, chance, keep, tally = map(np.concatenate, zip(*parts, strict=True))
        card, reply = first_cards[node], their_replies[node]
        return Ends(card, reply, chance, node, keep, tally, *self._tree.since_root(tally))

    def replies(self, needs: tuple[int, int] = NEVER_OUT) -> list[list[Reply]]:
        """Lists the opponent's replies to each card that I may lay. `needs` are the points that I
        and they need to win, after which nobody lays."""
        tree, (first_cards, their_replies) = self._tree, self.followed
        answers = {}
        for level in tree.levels:
            if not level.is_mine:
                continue
            chosen = (tree.depths[level.numbers] == ANSWER) & (first_cards[level.numbers] >= 0)
            for parent, move in zip(level.parent[chosen], level.move[chosen], strict=True):
                card_and_reply = first_cards[parent], their_replies[parent]
                answers[card_and_reply] = int(move), self._points(parent, move)

        first, chances = tree.levels[0], self.ends.by_reply(1)[:, :NO_REPLY]
        found: list[list[Reply]] = [[] for _ in first.move]
        for card, move in np.argwhere(chances).tolist():
            points = self._points(first.numbers.start + card, move)
            answer = answers.get((card, move), (None, 0)) if points < needs[1] else (None, 0)
            if self._points(0, first.move[card]) < needs[0]:
                found[card].append(Reply(move, chances.item(card, move), points, *answer))
        return found

    def _backed_up(self, by_leaf: Sequence[np.ndarray]) -> np.ndarray:
        """Returns a value for each node from those of the leaves: the sum over the opponent's
        moves, and the best of mine."""
        values = np.zeros(len(self._tree.states))
        for stage, leaf_values in zip(self._tree.stages, by_leaf, strict=True):
            values[stage.leaves.numbers] = leaf_values
        for level in reversed(self._tree.levels):
            starts = np.flatnonzero(np.diff(level.parent, prepend=-1))
            gather = np.maximum if level.is_mine else np.add
            values[level.parent[starts]] += gather.reduceat(values[level.numbers], starts)
        return values

    @cached_property
    def node_reach(self) -> np.ndarray:
        """Returns the chance that the opponent's moves lead to each node of the tree, if my own
        moves do. Node values are weighted by this chance, so the margin for a tie is scaled by it
        too."""
        return self._backed_up([reach.sum(axis=1) for reach in self._reach])

    @cached_property
    def followed(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns two arrays by node, which group the ends of the play under each card of the
        advice. The first says which of the cards that I may lay now leads to the node, or is -1 if
        my best play never goes there. The second is the opponent's reply to that card."""
        tree, node_reach = self._tree, self.node_reach
        first_cards = np.full(len(node_reach), -1)
        their_replies = np.full(len(node_reach), NO_REPLY)
        first, *later = tree.levels
        first_cards[first.numbers] = np.arange(len(first.move))
        for level in later:
            card, reply = first_cards.take(level.parent), their_replies.take(level.parent)
            if level.is_mine:
                card = np.where(self._is_chosen(level, node_reach), card, -1)
            else:
                reply = np.where(tree.depths[level.numbers] == REPLY, level.move, reply)
            first_cards[level.numbers], their_replies[level.numbers] = card, reply
        return first_cards, their_replies

    def _is_chosen(self, level: Level, node_reach: np.ndarray) -> np.ndarray:
        """Returns whether my best response makes each move at one level of the tree. Ties go to the
        most points, then the lowest rank."""
        values, parent, machine = self._values, level.parent, self._tree.play_rules.policy.machine
        tied = np.flatnonzero(values[level.numbers] >= values[parent] - TIE * node_reach[parent])
        points = np.abs(machine.points[self._tree.states[parent[tied]], level.move[tied]])
        tied = tied[np.argsort(-points, kind="stable")]
        chosen = np.zeros(len(parent), bool)
        chosen[tied[np.unique(parent[tied], return_index=True)[1]]] = True
        return chosen

    def _points(self, node: int, move: int) -> int:
        """Returns what the move scores for the player who makes it."""
        points = self._tree.play_rules.policy.machine.points
        return 0 if move == GO else abs(points.item(self._tree.states[node], move))
