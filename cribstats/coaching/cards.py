"""Grades a card of the play, and says why another is better.

A reason names a mechanism, such as a reply that the better card denies the opponent. Each
mechanism's gain in points is measured on the lines of play that the search found, and the reason
tells the largest.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import RankedCards, TheirReply, losses_against
from cribstats.analysis.card_prospects import COMBINATIONS, MINE, THEIRS, THIS_CARD, Way
from cribstats.analysis.winning.after_play import my_hand_scores, possible_starters
from cribstats.cards import FIVE, PIPS, RANKS
from cribstats.coaching.figures import cost_of
from cribstats.coaching.grades import POINT, Grade, Reason, Situation, aim_of, how_often
from cribstats.coaching.skunks import more_often
from cribstats.errors import one_of
from cribstats.models.opponents import Opponent
from cribstats.scoring.play import play_combinations
from cribstats.stakes import PLAYED_FOR
from cribstats.words import listed, percent

RARE_REPLY = 0.02  # a reply that is less likely is not worth naming
_SLIGHT = 0.1  # points: expert players mix cards that are closer than this
_SLIGHT_CHANCE = 0.002  # about the same, in the chance of winning
_NEGLIGIBLE = 0.005  # points
_MAY_BE_STRONG = "stranger", "expert", "champion"
_LATER = slice(len(RANKS))  # my cards that are still to come
_COUNT_ENDS = [Way.THIRTY_ONE, Way.GO]
_WAY_NAMES = {Way.FIFTEEN: "fifteen", Way.PAIR: "a pair", Way.RUN: "a run"}
_BIG_SCORES = {
    MINE: ("It gives you more chance of one big score", "not going for a big score"),
    THEIRS: ("It gives them less chance of one big score", "risking a big score"),
}
_INVITING = {
    Way.FIFTEEN: "leaving them a fifteen",
    Way.PAIR: "laying a card that they can pair",
    Way.RUN: "inviting a run",
    Way.THIRTY_ONE: "leaving them 31",
    Way.GO: "leaving them the go",
}


class CardGrade(NamedTuple):
    """The figures of a card's grade, as `peg` and `review` give them."""

    card: str
    best: str  # the advice: for the game if there is a score. The card itself, if it is as good
    loss: float  # the points by which `best` pegs better, if it does
    win_loss: float | None  # with a score: behind the card that wins most
    by_best: str  # the same as `best`
    by_loss: float  # behind it at the stakes, or with no score in points

    @classmethod
    def of(cls, grade: Grade, ranked: RankedCards) -> "CardGrade":
        lost = dict(zip((one.card for one in ranked.advice), ranked.point_losses, strict=True))
        points = max(lost[grade.choice] - lost[grade.best], 0)
        win_loss = grade.win_loss if ranked.position else None
        return cls(grade.choice, grade.best, points, win_loss, grade.best, grade.loss)


def grade_card(ranked: RankedCards, card: str) -> Grade:
    """Grades the card that the player laid: what it lost and, if it was a mistake, why. It is no
    mistake if it loses little, or would be right against another likely opponent."""
    at, board = [advice.card for advice in ranked.advice].index(card), situation_of(ranked)
    best = at if card in ranked.tied_for_best else 0
    name, measure = ranked.advice[best].card, ranked.by if board else "points"
    loss = (ranked.by_losses or ranked.point_losses)[at] if best != at or board else 0
    cost = cost_of(ranked.advice[best], ranked.advice[at], ranked.by if board else "value")
    win_loss = ranked.win_losses[at] if ranked.win_losses else 0
    grade = Grade("card", card, name, measure, loss, win_loss, cost)
    least = _least(ranked, best, at)
    if loss < least:
        for_points = ranked.advice[ranked.point_losses.index(0)]
        if board and (play := board.skunk_play(ranked.advice[at], for_points)):
            told = f"{card} gives up points, as {play.stake}: {play.gain}."
            return grade._replace(reason=told, is_for_a_skunk=True)
        return grade
    for other in _other_opponents(ranked.opponent):
        if losses_against(other, ranked)[at] < least:
            whom, asked = map(_with_article, (other, ranked.opponent.mixture.name))
            told = f"It is right against {whom}. Against {asked}, {name} is better by {cost}."
            return grade._replace(reason=told)
    reason = card_reason(ranked, best, at)
    return grade._replace(habit=reason.habit, reason=reason.told())


def situation_of(ranked: RankedCards) -> Situation | None:
    role = ranked.opponent.rules.role_at(ranked.turn.seat)
    return ranked.position and Situation(ranked.position, role, ranked.opponent, ranked.by)


def all_but_tied(ranked: RankedCards) -> list[str]:
    """Returns the cards that trail the best by too little to matter, in points and in what the game
    is played for. The advice names them as almost as good. Exact ties are left out."""
    best, point = ranked.advice[0], POINT * PLAYED_FOR[ranked.by].prizes[0]
    return [
        card.card
        for card, loss in zip(ranked.advice, ranked.by_losses or ranked.point_losses, strict=True)
        if card.card not in ranked.tied_for_best
        and abs(best.value - card.value) < _SLIGHT / 2
        and loss < _SLIGHT / 2 * (point if ranked.position else 1)
    ]


def against_an_expert(ranked: RankedCards) -> str | None:
    """Returns the card to lay instead if the opponent proves to be an expert, for `peg` to mention.
    It is None if the advised card does about as well, or if that doubt does not arise."""
    if "expert" not in _other_opponents(ranked.opponent) or len(ranked.turn.playable) == 1:
        return None
    lost = losses_against("expert", ranked)
    best = lost.index(0)
    return ranked.advice[best].card if lost[0] >= _least(ranked, 0, best) / 2 else None


def card_reason(ranked: RankedCards, best_at: int, other_at: int) -> Reason:
    """Explains why `ranked.advice[best_at]` is a better card than `ranked.advice[other_at]`, and
    names the bad habit behind laying the worse one."""
    best, other, board = _Card(ranked, best_at), _Card(ranked, other_at), situation_of(ranked)
    better = f"lay {best.name}"
    if board and best.points >= board.needs[0]:
        return Reason(better, "", "It pegs out at once.", "missing the way out")
    aim, whose, result = _aim(best, other, board)
    found = [_IN_GENERAL, *_mechanisms(best, other)]
    largest = max(found, key=lambda one: sum(one.gains))
    if whose is not None and max(one.gains[whose] for one in found) > _SLIGHT / 4:
        largest = max(found, key=lambda one: one.gains[whose])
    # A card may serve the aim though it does no better on average, by the size of a rare score.
    gains = (best.scored - other.scored).sum(axis=(1, 2)) * [1, -1]
    if whose is not None and result and gains[whose] < _NEGLIGIBLE:
        how, habit = _BIG_SCORES[whose]
        largest = _Mechanism((0, 0), f"{how}: {result}.", habit)
    skunk_habit = board and board.skunk_habit(best.advice, other.advice)
    return Reason(better, aim, largest.how, skunk_habit or largest.habit)


class _Card:
    """What laying one card does: its points, their scoring replies, and my answers to them."""

    def __init__(self, ranked: RankedCards, at: int) -> None:
        self.advice, self.rank, self.turn = ranked.advice[at], ranked.ranks[at], ranked.turn
        self.name, self.endings = self.advice.card, ranked.prospects[at].endings
        self.count = self.turn.count + PIPS[self.rank]
        self.points = self.turn.points_for(self.rank)
        rules, position = ranked.opponent.rules, ranked.position
        self.needs = position.needs(rules) if position else (rules.target, rules.target)
        self.dangers = [reply for reply in self.advice.replies or () if _is_a_score(reply)]
        self.fatal = [reply for reply in self.dangers if reply.points >= self.needs[1]]
        self.chance, self.scored = ranked.prospects[at].lines.scoring

    @property
    def risk(self) -> float:
        """The average points that the opponent scores in reply to this card, counting none beyond
        those that they need to win. It shows which of two cards is safer."""
        return sum(reply.chance * min(reply.points, self.needs[1]) for reply in self.dangers)

    def scored_by(self, reply: TheirReply) -> str:
        """Names what the opponent's `reply` to this card scores, such as "fifteen" or "a pair"."""
        return self._made_by([RANKS.index(reply.card)])

    def answer_to(self, reply: TheirReply) -> str:
        """Names what my next card scores after this card and the opponent's `reply`, such as "a
        run". It is used to describe a trap."""
        return self._made_by([RANKS.index(reply.card), RANKS.index(str(reply.answer))])

    def _made_by(self, ranks: list[int]) -> str:
        pile = [*self.turn.pile, self.rank, *ranks]
        count = sum(PIPS[rank] for rank in pile)
        return _names_of(play_combinations(pile[:-1], pile[-1], count)) or "the go"

    def answers(self, rank: str | None = None) -> list[TheirReply]:
        """Returns the opponent's replies that fall into a trap: my next card then scores 2 or more.
        Given a `rank`, only traps that I spring with that rank count."""
        replies = (reply for reply in self.advice.replies or () if reply.card != "go")
        return [one for one in replies if one.answer_points > 1 and rank in (one.answer, None)]

    def trapped(self, rank: str | None = None) -> float:
        """Returns what this card's traps are worth: the average points that my next card scores
        (only with `rank`, if given), counting none beyond those that I need to win."""
        need = self.needs[0] - self.points
        return sum(reply.chance * min(reply.answer_points, need) for reply in self.answers(rank))


class _Mechanism(NamedTuple):
    gains: tuple[float, float]  # the points that it gets me, and those that it denies them
    how: str
    habit: str


_IN_GENERAL = _Mechanism(
    (_NEGLIGIBLE, 0),
    "Its gain is spread thinly over the rest of the play.",
    "laying cards in the wrong order",
)


def _aim(best: _Card, other: _Card, board: Situation | None) -> tuple[str, int | None, str]:
    """Works out what the game's score calls for, for the reason why `best` beats `other`.

    Returns a clause such as ", as they need only 3"; whose points matter (MINE, THEIRS, or None for
    both); and a clause on how much more often `best` achieves that aim. A clause may be empty.
    """
    both = best.advice, other.advice
    if board and (play := board.skunk_play(*both)) and play.decides:
        return f", as {play.stake}", THEIRS if play.to_give else MINE, play.gain
    if board and best.endings and other.endings and board.may_end_here(both):
        endings = best.endings, other.endings
        aim, (need, their_need) = aim_of(*endings, board.role), board.needs
        counts = my_hand_scores(best.turn)[possible_starters(best.turn) > 0]
        if board.role == "pone" and counts.min() >= need:
            why = f"your hand wins unless they peg {their_need} first"
            return f", as {why}", THEIRS, how_often("stop them pegging out", *endings)
        if aim == "get out":
            why = f"you need {need} and your hand counts {_span(counts.tolist())}"
            return f", as {why}", MINE, how_often(aim, *endings)
        if aim != "next deal":
            whose = MINE if aim == "peg out" else THEIRS
            return f", as {board.why(aim)}", whose, how_often(aim, *endings)
    if other.advice.value - best.advice.value > _SLIGHT / 2:
        if (best.advice.own or 0) > (other.advice.own or 0):
            return ", as at this score your points matter more than theirs", MINE, ""
        return ", as at this score their points matter more than yours", THEIRS, ""
    tempts = other.points > best.points
    return f", although {other.name} scores {other.points} at once" if tempts else "", None, ""


def _mechanisms(best: _Card, other: _Card) -> Iterator[_Mechanism]:
    scored = play_combinations(best.turn.pile, best.rank, best.count)
    how = f"It scores {best.points} at once, for {_names_of(scored)}."
    yield _Mechanism((best.points - other.points, 0), how, "passing up points")
    if other.dangers:
        yield _reply_denied(best, other)
    if best.answers():
        yield _trap(best, other)
    if best.count < 31:  # making 31 is a score at once
        yield from _end_of_the_count(best, other)
    yield _card_saved(best, other)
    yield _danger_shed(best, other)
    last, otherwise = (card.chance[MINE, Way.LAST_CARD].sum() for card in (best, other))
    mine, theirs = (best.scored - other.scored)[:, Way.LAST_CARD].sum(axis=1)
    saved = RANKS[best.chance[MINE, Way.LAST_CARD, _LATER].argmax()]
    what = f"It saves your {saved} for the end of the play, and you peg one for last card"
    how = more_often(what, last, otherwise)
    if last > otherwise:
        yield _Mechanism((mine, -theirs), f"{how}.", "giving up the last card")


def _reply_denied(best: _Card, other: _Card) -> _Mechanism:
    is_fatal = _chance_of(other.fatal) >= _chance_of(best.fatal) + RARE_REPLY
    replies, fewer = (card.fatal if is_fatal else card.dangers for card in (other, best))
    what, cards = "score", _with_what(_likely(replies), other.scored_by)
    if is_fatal:
        what = "peg out"
    move = f"{other.name} makes {other.count} and" if other.turn.pile else f"Leading {other.name}"
    mostly = "mostly " if _chance_of(_likely(replies)) < 0.9 * _chance_of(replies) else ""
    chance, otherwise = _chance_of(replies), _chance_of(fewer)
    rest = f"after {best.name} that is {percent(otherwise, 0)}"
    if otherwise >= chance:
        rest = f"after {best.name} they score less, and {percent(otherwise, 0)} of the time"
    how = f"{move} lets them {what} {percent(chance, 0)} of the time, {mostly}with {cards}; {rest}."
    extra = (other.scored - best.scored)[THEIRS, :, THIS_CARD]
    habit = _INVITING[max(_INVITING, key=extra.__getitem__)]
    if is_fatal:
        habit = "letting them peg out"
    elif other.count in (5, 21):
        habit = "leading a five" if other.rank == FIVE and other.count == 5 else "making five or 21"
    elif other.points > best.points:
        habit = "taking points that they can answer"
    lost = (chance - otherwise) * other.needs[1] if is_fatal else 0
    return _Mechanism((0, max(other.risk - best.risk, lost)), how, habit)


def _trap(best: _Card, other: _Card) -> _Mechanism:
    ranks = dict.fromkeys(str(reply.answer) for reply in best.answers())
    rank = max(ranks, key=lambda rank: best.trapped(rank) - other.trapped(rank))
    replies = _likely(best.answers(rank))
    names = (name for reply in replies for name in best.answer_to(reply).split(" and "))
    made = one_of(list(dict.fromkeys(names)))
    how = (
        f"It sets a trap: if they lay {_any_of(replies)}, as they will "
        f"{percent(_chance_of(replies), 0)} of the time, your "
        f"{'other ' if rank == RANKS[best.rank] else ''}{rank} makes {made}."
    )
    return _Mechanism((best.trapped() - other.trapped(), 0), how, "laying with no answer ready")


def _end_of_the_count(best: _Card, other: _Card) -> Iterator[_Mechanism]:
    """Yields candidate reasons why `best` beats `other`, each with its gain in points: that it
    denies the opponent the go or 31, and that it gets them for me."""
    mine, theirs = (best.scored - other.scored)[:, _COUNT_ENDS].sum(axis=1)
    lost = [card.chance[THEIRS, _COUNT_ENDS].sum(axis=1) for card in (best, other)]
    is_31 = (lost[1] - lost[0]).argmax() == _COUNT_ENDS.index(Way.THIRTY_ONE)
    what, chances = "the go or 31", [each.sum() for each in lost]
    if is_31:
        what, chances = "31", [each[0] for each in lost]
    if chances[0] < chances[1]:
        told = more_often(f"It makes {best.count}, and then {what} is theirs", *chances)
        habit = _INVITING[Way.THIRTY_ONE if is_31 else Way.GO]
        yield _Mechanism((0, -theirs.sum()), f"{told}.", habit)

    taken = [card.chance[MINE, _COUNT_ENDS].sum(axis=0) for card in (best, other)]
    card = int(mine[: THIS_CARD + 1].argmax())
    if card == THIS_CARD:
        chances = [each.sum() for each in taken]
        told = more_often(f"It makes {best.count}, and then the go or 31 is yours", *chances)
        habit = "leaving them the go"
    else:
        told = f"It saves your {RANKS[card]} for the go or 31, which comes off"
        told += f" {percent(taken[0][card], 0)} of the time"
        if card != other.rank:
            told += f", against {percent(taken[1][card], 0)} after {other.name}"
        habit = "not saving a card for the go"
    if mine.sum() > 0 and mine[card] > 0:
        share = min(mine[card] / mine.sum(), 1)  # that the card which is named accounts for
        yield _Mechanism((share * mine.sum(), -share * theirs.sum()), f"{told}.", habit)


def _card_saved(best: _Card, other: _Card) -> _Mechanism:
    """Returns a candidate reason why `best` beats `other`, with its gain in points: that it saves a
    card which later scores a fifteen, pair or run."""
    gains = (best.scored - other.scored)[MINE, COMBINATIONS, _LATER]
    rank, way = _rank_and_way(gains)
    chance, otherwise = (card.chance[MINE, COMBINATIONS, rank].sum() for card in (best, other))
    way_name, instead = _WAY_NAMES[way], other.chance[MINE, COMBINATIONS, best.rank].sum()
    if rank == other.rank and not otherwise:
        otherwise = instead
        how = (
            f"It saves your {RANKS[rank]}, which goes on to score {percent(chance, 0)} of the "
            f"time, above all for {way_name}; a saved {RANKS[best.rank]} scores "
            f"{percent(instead, 0)} of the time."
        )
    else:
        told = more_often(f"Your {RANKS[rank]} then goes on to score", chance, otherwise)
        how = f"{told}, above all for {way_name}."
    gain = min(gains.sum() - max(best.trapped() - other.trapped(), 0), gains[:, rank].sum())
    habit = "spending a card that would score later"
    return _Mechanism((gain if chance > otherwise else 0, 0), how, habit)


def _danger_shed(best: _Card, other: _Card) -> _Mechanism:
    """Returns a candidate reason why `best` beats `other`, with its gain in points: that the
    opponent then scores less on the cards that I lay later."""
    gains = (other.scored - best.scored)[THEIRS, COMBINATIONS, _LATER]
    rank, way = _rank_and_way(gains)
    kept = other.chance[THEIRS, COMBINATIONS, rank].sum()
    shed = best.chance[THEIRS, COMBINATIONS, THIS_CARD if rank == best.rank else rank].sum()
    told = f"they score on it {percent(kept, 0)} of the time, above all for {_WAY_NAMES[way]}"
    less = percent(shed, 0)
    if rank == best.rank:
        how = f"If you keep your {RANKS[rank]} for later, {told}"
        how += f"; if you lay it now, that is {less}."
    else:
        how = f"After {other.name} you must lay your {RANKS[rank]} at a worse moment: {told}"
        how += f", against {less}."
    gain = min(gains.sum(), gains[:, rank].sum()) if shed < kept else 0
    return _Mechanism((0, gain), how, "keeping a dangerous card too long")


def _rank_and_way(gains: np.ndarray) -> tuple[int, Way]:
    """Returns the rank with the largest total in `gains[way, rank]`, and the way of scoring
    (fifteen, pair or run) that gives most of it. A reason for a card then names those two."""
    rank = int(gains.sum(axis=0).argmax())
    return rank, COMBINATIONS[gains[:, rank].argmax()]


def _chance_of(replies: Sequence[TheirReply]) -> float:
    return sum(reply.chance for reply in replies)


def _likely(replies: list[TheirReply]) -> list[TheirReply]:
    """Returns those of the opponent's replies that are likely enough to name in an explanation. If
    none is, it returns the first, which is the likeliest."""
    return [reply for reply in replies if reply.chance >= RARE_REPLY] or replies[:1]


def _any_of(replies: Sequence[TheirReply]) -> str:
    """The ranks of these replies in words, such as "a 5 or any ten-card"."""
    ranks = [rank for rank in RANKS if any(reply.card == rank for reply in replies)]
    names = [f"{'an' if rank in 'A8' else 'a'} {rank}" for rank in ranks]
    return one_of([*names[:-4], "any ten-card"] if ranks[-4:] == list("TJQK") else names)


def _with_what(replies: Sequence[TheirReply], makes: Callable[[TheirReply], str]) -> str:
    """The replies and what they score, such as "a 9 for fifteen, or a 6 for a pair"."""
    alike: dict[str, list[TheirReply]] = {}
    for reply in replies:
        alike.setdefault(makes(reply), []).append(reply)
    return ", or ".join(f"{_any_of(some)} for {made}" for made, some in alike.items())


def _is_a_score(reply: TheirReply) -> bool:
    return reply.points > 0 and reply.card != "go"


def _span(points: Sequence[int]) -> str:
    return " to ".join(map(str, sorted({min(points), max(points)})))


def _names_of(combinations: Sequence[tuple[str, int]]) -> str:
    return listed([f"a {name}" if name in ("pair", "run") else name for name, _ in combinations])


def _least(ranked: RankedCards, one: int, other: int) -> float:
    """Returns the smallest loss that is graded as a mistake, between the cards at two indexes of
    `ranked.advice`. It is in points or, with a score, in what the game is played for."""
    board, both = situation_of(ranked), (ranked.advice[one], ranked.advice[other])
    return board.least_mistake(both, _SLIGHT_CHANCE) if board else _SLIGHT


def _other_opponents(opponent: Opponent) -> list[str]:
    """Returns the names of other built-in opponents that a player might take this one for. A card
    that is right against one of them is not graded as a mistake."""
    if opponent.rules.players > 2 or opponent.mixture.name not in _MAY_BE_STRONG:
        return []
    return [name for name in ("expert", "stranger") if name != opponent.mixture.name]


def _with_article(opponent: str) -> str:
    return f"an {opponent}" if opponent == "expert" else f"a {opponent}"
