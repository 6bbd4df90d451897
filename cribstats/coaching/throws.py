"""Grades a throw, and says why another is better."""

import numpy as np

from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Endings
from cribstats.analysis.ranking import WINS_ALONE
from cribstats.analysis.sources import Sources, hand_sources
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import FIVE, JACK, Card, Hand, cards_of_rank, ranks_of
from cribstats.coaching.figures import cost_of, gains_of
from cribstats.coaching.grades import Grade, Reason, Situation, aim_of, how_often
from cribstats.rules import HEELS
from cribstats.scoring.show import itemise
from cribstats.stakes import PLAYED_FOR
from cribstats.words import listed, percent

_NO_CRIB = 4  # a dealer who is no further than this from out almost never needs the crib
_CLEARLY_ENOUGH = 0.05  # a keep that goes out on so many more cuts needs no other reason
_FALLING_SHORT = "keeping a hand that may fall short"
_NOT_PEGGING = "keeping points when you must peg out"
_EASY_TO_PEG_ON = "keeping cards that they can peg on"
_BREAKING = {
    "fifteens": "breaking up fifteens",
    "pairs": "breaking pairs",
    "runs": "breaking runs",
    "flush": "breaking a flush",
    "nobs": "giving up nobs",
}


def grade_throw(ranked: RankedThrows, throw: tuple[Card, ...]) -> Grade:
    """Grades the player's throw: what it lost against the best and, if it was a mistake, why.
    `ranked` must be ordered by what the game is played for, or with no score by "total"."""
    choice, board = ranked.option_for(throw), situation_of(ranked)
    best = choice if choice.rank == 1 else ranked.best
    loss, cost = ranked.cost_of(choice), cost_of(best, choice, ranked.by)
    grade = Grade("throw", choice.discard, best.discard, "points", loss, 0, cost)
    if board:
        for_wins = ranked.ordered_by(WINS_ALONE)
        win_loss = for_wins.cost_of(for_wins.option_for(throw))
        grade = grade._replace(measure=ranked.by, win_loss=win_loss)
    if loss and (not board or loss >= board.least_mistake((best, choice))):
        reason = throw_reason(ranked, best, choice)
        return grade._replace(habit=reason.habit, reason=reason.told())
    if board and (play := board.skunk_play(choice, ranked.ordered_by("total").best)):
        told = f"Throwing {choice.discard} gives up points, as {play.stake}: {play.gain}."
        return grade._replace(reason=told, is_for_a_skunk=True)
    return grade


def situation_of(ranked: RankedThrows) -> Situation | None:
    """Returns the score, role, opponent and stakes, which grading a throw at a score needs. It is
    None if there is no score, or the throws are ranked by points."""
    if ranked.position is None or ranked.by not in PLAYED_FOR:
        return None
    return Situation(ranked.position, ranked.values.role, ranked.values.opponent, ranked.by)


def throw_reason(ranked: RankedThrows, best: Option, other: Option) -> Reason:
    """Why one throw is better than the other: by a skunk, by the end of the game, or by points."""
    board, pair = situation_of(ranked), _TwoThrows(ranked, best, other)
    if board is None:
        return pair.on_points()
    if (play := board.skunk_play(best, other)) and play.decides:
        since = pair.since(["hand", "crib", "pegging"])
        reason = pair.reason(f", as {play.stake}", f"Then {play.gain}{since}.", "")
    else:
        reason = pair.late(board) if board.may_end_here((best, other)) else pair.on_points()
    return reason._replace(habit=board.skunk_habit(best, other) or reason.habit)


def endings_of(ranked: RankedThrows, option: Option) -> Endings:
    """Returns the chance of each way to win or lose after a throw (pegging out, counting out, or in
    a later deal), for explaining a throw late in a game. `ranked` must have a score."""
    assert ranked.position
    forecaster, place = Forecaster(ranked.values.opponent), ranked.place_of(option)
    return forecaster.endings(ranked.values, place, ranked.position, option.win or 0)


def hand_with_heels(ranked: RankedThrows, option: Option) -> np.ndarray:
    """Returns the kept hand's points for each of the 52 starters, plus the dealer's 2 for a jack.
    It shows which cuts would put the player out."""
    points: np.ndarray = ranked.values.hands[ranked.place_of(option)].copy()
    if option.role == "dealer":
        points[cards_of_rank(JACK)] += HEELS
    return points


def crib_matters(option: Option, need: int, their_need: int) -> bool:
    """Returns whether the dealer is far enough from winning for the crib to count. If not, the
    explanation of a throw leaves the crib out. `need` is the points that I need to win."""
    return (need - option.hand_min if option.role == "dealer" else their_need) > _NO_CRIB


class _TwoThrows:
    """Words the reason why one throw is better than another."""

    def __init__(self, ranked: RankedThrows, best: Option, other: Option) -> None:
        self._ranked, self._best, self._other = ranked, best, other
        self._places = ranked.place_of(best), ranked.place_of(other)
        gains = gains_of(best, other, ranked.by)._asdict()
        self._gains = {part: gains[part] for part in ("hand", "crib", "pegging")}  # as printed
        more, less = (hand_sources(ranked.values, place)._asdict() for place in self._places)
        self._source = max(Sources._fields, key=lambda kind: round(more[kind] - less[kind], 9))

    def reason(self, aim: str, how: str, habit: str) -> Reason:
        return Reason(f"throw {self._best.discard} and keep {self._best.keep}", aim, how, habit)

    def on_points(self) -> Reason:
        """Explains the better throw by average points: what it gains and what it gives up in hand,
        crib and pegging."""
        gains = self._gains
        parts = sorted(gains, key=lambda part: -abs(gains[part]))
        good, bad = ([part for part in parts if gains[part] * sign > 0] for sign in (1, -1))
        if bad and not good:
            return self._for_the_spread()
        how = listed([self._phrase(part) for part in good]) or "is ahead by a hair"
        how += f", though it {listed([self._phrase(part) for part in bad])}" if bad else ""
        main = good[0] if good else self._largest(list(gains))
        gives_up_points = sum(gains.values()) < 0 and self._ranked.by in PLAYED_FOR
        crib = "your crib" if self._best.role == "dealer" else "their crib"
        what = {"hand": "your hand", "crib": crib, "pegging": "the pegging"}[main]
        aim = f", as at this score {what} matters most" if gives_up_points else ""
        return self.reason(aim, f"That {how}.", self._habit(main))

    def late(self, board: Situation) -> Reason:
        """Explains the better throw when the game may end in this deal: how its keep helps me to go
        out first, or holds the opponent short."""
        ranked, (need, their_need) = self._ranked, board.needs
        both, is_dealer = (self._best, self._other), board.role == "dealer"
        enough = [ranked.values.starters @ (hand_with_heels(ranked, one) >= need) for one in both]
        wins_gained = (self._best.win or 0) - (self._other.win or 0)
        if not is_dealer and enough[0] - enough[1] >= max(wins_gained, _CLEARLY_ENOUGH):
            best, other = (f"{percent(round(chance, 9), 0)} of cuts" for chance in enough)
            how = f"That hand is enough on {best}, but keeping {self._other.keep} on {other}."
            return self.reason(f", as you need {need} and count first", how, _FALLING_SHORT)

        endings = [endings_of(ranked, one) for one in both]
        if (aim := aim_of(endings[0], endings[1], board.role)) == "next deal":
            return self.on_points()
        crib = ["crib"] if crib_matters(self._best, need, their_need) else []
        # For each aim: the parts that bear on it, and the habit if none of them does.
        parts, habit = {
            "peg out": ([], _NOT_PEGGING),
            "stop them pegging out": ([], _EASY_TO_PEG_ON),
            "get out": (["hand", "pegging", *(crib if is_dealer else [])], _FALLING_SHORT),
            "hold them short": (["pegging", *([] if is_dealer else crib)], _EASY_TO_PEG_ON),
        }[aim]
        since = self.since(parts) if parts else ""
        how = f"With that keep {how_often(aim, *endings)}{since}."
        habit = self._habit(self._largest(parts)) if since else habit
        return self.reason(f", as {board.why(aim)}", how, habit)

    def since(self, parts: list[str]) -> str:
        """Returns a clause to end a reason, such as ", since that pegs 0.30 better", on the better
        throw's largest gain among `parts` (hand, crib, pegging). It is empty if none gains."""
        part = self._largest(parts)
        return f", since that {self._phrase(part)}" if self._gains[part] > 0 else ""

    def _for_the_spread(self) -> Reason:
        """Explains a throw that is better at this score though it averages fewer points: its hand
        is either safer or has more chance of a big count."""
        best, other = self._best, self._other
        how = (
            f"That hand counts {best.hand_min} to {best.hand_max}, and keeping {other.keep} counts "
            f"{other.hand_min} to {other.hand_max}."
        )
        if best.hand_sd > other.hand_sd:
            aim, habit = ", as at this score you need a big hand", "playing safe when behind"
        else:
            aim, habit = ", as at this score a sure hand is best", "gambling on the cut"
        return self.reason(aim, how, habit)

    def _largest(self, parts: list[str]) -> str:
        return max(parts, key=self._gains.__getitem__)

    def _phrase(self, part: str) -> str:
        """Words for the better throw's gain in hand, crib or pegging: "pegs 0.30 better"."""
        gain = self._gains[part]
        size, more = f"{abs(gain):.2f}", "more" if gain > 0 else "less"
        if part == "hand":
            source = f" (mainly {self._source})" if gain > 0 else ""
            return f"averages {size} {more} in your hand{source}"
        if part == "pegging":
            return f"pegs {size} {'better' if gain > 0 else 'worse'}"
        if self._best.role == "pone":
            return f"loses {size} {'less' if gain > 0 else 'more'} to their crib"
        return f"puts {size} {more} in your crib"

    def _habit(self, part: str) -> str:
        """Names the bad habit behind the worse throw, such as "feeding their crib", for a review's
        list of habits. `part` is where it loses: "hand", "crib" or "pegging"."""
        throws, is_pone = self._ranked.values.throws, self._best.role == "pone"
        few_fives, fives = (ranks_of(throws[place]).count(FIVE) for place in self._places)
        if is_pone and fives > few_fives and self._gains["crib"] > 0:
            return "giving away fives"
        if part == "crib":
            return "feeding their crib" if is_pone else "starving your crib"
        return "overlooking pegging" if part == "pegging" else self._habit_in_hand()

    def _habit_in_hand(self) -> str:
        """Names the bad habit behind a throw that keeps a worse hand, such as "breaking runs". It
        is "overlooking the cut" if the throw gave up nothing that was already in the hand."""
        values, (better, worse), source = self._ranked.values, self._places, self._source

        def count(cards: tuple[Card, ...]) -> int:
            if source == "nobs":
                return ranks_of(cards).count(JACK)
            # A throw can hold no flush, and one card can hold nothing.
            hand = Hand(cards, suited=values.hand.suited and len(cards) > 2)
            return int(getattr(itemise(hand, crib=False, is_cut=False), source))

        given_up = count(values.keeps[better]) - count(values.keeps[worse])
        if given_up <= 0:
            return "overlooking the cut"
        thrown_whole = source != "nobs" and count(values.throws[worse]) >= given_up
        return "throwing away points" if thrown_whole else _BREAKING[source]
