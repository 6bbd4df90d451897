"""Grades one card of the play, and finds what tells it from a better one."""

from typing import NamedTuple

from cribstats.analysis.card_advice import (
    Advice,
    RankedCards,
    TheirReply,
    losses_against,
    rank_cards,
)
from cribstats.analysis.card_prospects import CardEndings
from cribstats.cards import FIVE, PIPS, Rank
from cribstats.coaching.aims import Ways
from cribstats.coaching.grades import least_mistake
from cribstats.coaching.last_deal import LastCard, last_card
from cribstats.coaching.skunks import SkunkPlay, Weighing, skunk_play, weigh
from cribstats.formats.written_play import Moment, WrittenPlay
from cribstats.models.opponents import Opponent
from cribstats.notation import card_name
from cribstats.position import Position

_SLIGHT = 0.1  # points: expert players mix cards that are closer than this
_SLIGHT_CHANCE = 0.002  # about the same, in the chance of winning
_MAY_BE_STRONG = "stranger", "expert", "champion"
RARE_REPLY = 0.02  # a reply that is less likely is no danger to speak of


class CardFacts(NamedTuple):
    """What laying one card does."""

    advice: Advice
    rank: Rank
    total: int  # the count that it makes
    points: int  # at once
    pegs_out: bool
    dangers: list[TheirReply]  # the replies that score, the costliest first
    fatal: list[TheirReply]  # those of them that put them out
    endings: CardEndings | None  # with a score
    last_deal: LastCard | None  # where this may be one
    ranked: RankedCards  # among which it is

    def weighed_against(self, other: "CardFacts") -> Weighing | None:
        """None without a score."""
        by, position, rules = self.ranked.by, self.ranked.position, self.ranked.opponent.rules
        return position and weigh(self.advice, other.advice, by, position, rules)

    def is_set_back_by(self, reply: TheirReply) -> bool:
        """It scores more than my answer, and with a score it lowers my chance too."""
        results = self.ranked.prospects[self.ranked.advice.index(self.advice)].results
        lowers = self.advice.win is None or results[reply.card][0] < self.advice.win
        return reply.points > reply.answer_points and lowers

    @property
    def risk(self) -> float:
        """The points that their next card scores, on average."""
        return sum(reply.chance * reply.points for reply in self.dangers)

    @property
    def ways(self) -> Ways:
        """It needs a score."""
        assert self.endings
        peg_out, _, out, they_peg_out, they_are_out, *_ = self.endings
        return Ways(self.advice.win or 0, peg_out, out, they_peg_out, they_are_out)

    @property
    def fatal_chance(self) -> float:
        return sum(reply.chance for reply in self.fatal)


class CardGrade(NamedTuple):
    """The public part of a grade."""

    card: str
    best: str  # the advice: for the game if there is a score. The card itself, if it is as good
    loss: float  # the points by which `best` pegs better, if it does
    win_loss: float | None  # with a score: behind the card that wins most
    by_best: str  # the same as `best`
    by_loss: float  # behind it at the stakes, or with no score in points


class GradedCard(NamedTuple):
    grade: CardGrade
    chosen: CardFacts
    best: CardFacts
    is_mistake: bool  # by `by_loss`
    skunk_play: SkunkPlay | None = None  # for a sound card that gives up points for one
    right_against: str | None = None  # another opponent, if only that makes the card sound

    @property
    def measure(self) -> str:
        return self.chosen.ranked.by if self.chosen.ranked.position else "points"

    @property
    def kind(self) -> str | None:
        """The one habit that best explains a mistake."""
        return _habit(self) if self.is_mistake else None


class Choice(NamedTuple):
    """One card that the writer of a play chose."""

    moment: Moment
    ranked: RankedCards
    graded: GradedCard


def grade_choices(
    play: WrittenPlay, opponent: Opponent, at_lead: Position | None, by: str
) -> list[Choice]:
    """Every choice up to the end of the game, each by what was known at the time.

    Among three or four there are none: cards are valued only one reply ahead there.
    """
    choices = []
    for moment, card in play.my_cards if opponent.rules.players == 2 else ():
        position = at_lead and at_lead.after(*moment.pegged)
        if position and max(position) >= opponent.rules.target:
            break
        if moment.is_choice:
            ranked = rank_cards(moment.turn, moment.playable, opponent, position, by)
            choices.append(Choice(moment, ranked, grade_card(ranked, card_name(card))))
    return choices


def grade_card(ranked: RankedCards, card: str) -> GradedCard:
    at = [advice.card for advice in ranked.advice].index(card)
    best = at if card in ranked.tied_for_best else 0
    loss = max(ranked.point_losses[at] - ranked.point_losses[best], 0)
    win_loss, by_loss, play = None, loss, None
    if ranked.position and ranked.win_losses and ranked.by_losses:
        win_loss, by_loss = ranked.win_losses[at], ranked.by_losses[at]
        for_points = ranked.advice[ranked.point_losses.index(0)]
        play = skunk_play(ranked.advice[at], for_points, ranked.position, ranked.opponent.rules)
    name, least = ranked.advice[best].card, least_card_mistake(ranked, best, at)
    grade = CardGrade(card, name, loss, win_loss, name, by_loss)
    facts = card_facts(ranked, at), card_facts(ranked, best)
    if by_loss < least:
        return GradedCard(grade, *facts, is_mistake=False, skunk_play=play)
    others = (o for o in other_opponents(ranked.opponent) if losses_against(o, ranked)[at] < least)
    right_against = next(others, None)
    return GradedCard(grade, *facts, is_mistake=not right_against, right_against=right_against)


def least_card_mistake(ranked: RankedCards, one: int, other: int) -> float:
    """The least difference between the cards at these two places that is called a mistake."""
    if not ranked.position:
        return _SLIGHT
    role = ranked.opponent.rules.role_at(ranked.turn.seat)
    both = ranked.advice[one], ranked.advice[other]
    return least_mistake(ranked.opponent, ranked.position, role, ranked.by, both, _SLIGHT_CHANCE)


def other_opponents(opponent: Opponent) -> list[str]:
    """Whom else a player may reasonably take this opponent for, unless it is known to be weak."""
    if opponent.rules.players > 2 or opponent.mixture.name not in _MAY_BE_STRONG:
        return []
    return [name for name in ("expert", "stranger") if name != opponent.mixture.name]


def card_facts(ranked: RankedCards, at: int) -> CardFacts:
    advice, rank = ranked.advice[at], ranked.ranks[at]
    points = ranked.turn.points_for(rank)
    need, their_need = ranked.position.needs(ranked.opponent.rules) if ranked.position else (99, 99)
    dangers = [
        reply for reply in advice.replies or () if reply.points and reply.chance >= RARE_REPLY
    ]
    dangers.sort(key=lambda reply: -reply.chance * reply.points)
    fatal = [reply for reply in advice.replies or () if reply.points >= their_need]
    total = ranked.turn.count + PIPS[rank]
    late = ranked.prospects[at].endings, last_card(ranked)
    return CardFacts(advice, rank, total, points, points >= need, dangers, fatal, *late, ranked)


def _habit(graded: GradedCard) -> str:
    grade, chosen, best, *_ = graded
    weighing = best.weighed_against(chosen)
    riskier = chosen.risk > best.risk + _SLIGHT
    if best.pegs_out:
        return "missing the way out"
    if weighing and weighing.habit:
        return weighing.habit
    if chosen.fatal_chance > best.fatal_chance + RARE_REPLY:
        return "letting them peg out"
    if grade.win_loss is not None and not grade.loss:
        return "pegging against the board"
    if chosen.rank == FIVE and chosen.total == PIPS[FIVE] and riskier:
        return "leading a five"
    if chosen.total in (5, 21) and riskier:
        return "making five or 21"
    if chosen.points != best.points:
        return "passing up points" if best.points > chosen.points else "grabbing points"
    return "giving them a score" if riskier else "saving the wrong cards"
