"""Reasons in a late deal, as a player gives them: the count, the holes left, and who is first."""

from collections.abc import Iterator
from typing import NamedTuple

from cribstats.coaching.card_grades import CardFacts
from cribstats.coaching.last_deal import CLEAR, Finish, KeepCounts, LastCard, LastThrow
from cribstats.words import counted, listed, percent

_WAYS_TO_WIN = {
    "peg_out": "you peg out",
    "count_out": "you count out first",
    "win_later": "neither is out and you win later",
}
_WAYS_TO_LOSE = {
    "they_peg_out": "they peg out",
    "they_count_out": "they count out first",
    "lose_later": "neither is out and you lose later",
}
# These choose between wordings, and no figure rests on them.
_IN_REACH = 6  # holes that a player may hope to peg
_GOOD_DEAL = {"pone": 14, "dealer": 22}  # what one deal in four or five brings
_SURE = 0.95
_SEEN = 0.1  # points


class _Gap(NamedTuple):
    """What the best card gains on the other, in the chances of pegging so many holes."""

    words: str  # for the number of holes at which it gains most
    widest: float
    in_all: float


def finish_words(finish: Finish) -> str:
    first = "they count first" if finish.role == "dealer" else "you count first"
    return f"You need {finish.need} and they need {finish.their_need}; {first}."


def why_this_keep(facts: LastThrow) -> str:
    """How the best keep gets me there, or stops them, where the other does less well."""
    best, other = facts.best, facts.other
    edges, gain = list(_keep_edges(best, other)), best.out_on_hand - other.out_on_hand
    told = [_what_the_keeps_count(facts)]
    if gain >= CLEAR:
        told.append("The first is enough more often.")
    if means := listed(list(_gains_in_points(facts))):
        less_in_hand = gain <= -CLEAR or (best.usual < other.usual and other.out_on_hand < 1)
        told.append(f"The first {means}{', which outweighs the hand' * less_in_hand}.")
    if edges:
        opening = "But keeping" if gain <= -CLEAR and not means else "Keeping"
        told.append(f"{opening} {best.option.keep}, {'; '.join(edges)}.")
    elif len(told) == 1:
        told.append("The first gains a little in several ways, over the cuts and the play.")
    return " ".join(told)


def _what_the_keeps_count(facts: LastThrow) -> str:
    finish, best, other = facts[:3]
    if best.out_on_hand == other.out_on_hand == 1:
        return f"Either keep counts enough, so {_with_enough(finish)}."
    counts = f"{_keep_count(best, finish)}, and {_keep_count(other, finish)}."
    if finish.role == "dealer" and _they_threaten(finish):
        return f"Your hand helps only if they fall short: {counts}"
    if finish.role == "dealer":
        return f"They will seldom be out first, so what matters is how near you get: {counts}"
    if finish.need - max(best.usual, other.usual) > _IN_REACH:
        return f"You will seldom be out this deal, so {_without_enough(finish)}: {counts}"
    return f"Whatever your hand leaves, you must peg: {counts}"


def _keep_count(keep: KeepCounts, finish: Finish) -> str:
    name, short = keep.option.keep, finish.need - keep.usual
    if keep.out_on_hand == 1:
        return f"{name} is enough on any cut"
    usually = f"{name} usually counts {keep.usual}" + (f", {short} short" if short > 0 else "")
    return usually + (
        f" (enough on {percent(keep.out_on_hand, 0)} of cuts)" if keep.out_on_hand else ""
    )


def _gains_in_points(facts: LastThrow) -> Iterator[str]:
    """Those that bear on the game at this score."""
    gains, dealing = facts.on_points, facts.finish.role == "dealer"
    if gains.crib >= _SEEN and facts.crib_matters:
        yield f"puts {gains.crib:.1f} {'more in your' if dealing else 'less in their'} crib"
    if gains.pegging >= _SEEN:
        yield f"pegs {gains.pegging:.1f} better"


def _keep_edges(best: KeepCounts, other: KeepCounts) -> Iterator[str]:
    """The way to win that it does most for, and the way to lose that it does most against."""
    if best.endings and other.endings:
        mine, theirs = best.endings._asdict(), other.endings._asdict()
        for ways, sign in ((_WAYS_TO_WIN, 1), (_WAYS_TO_LOSE, -1)):
            gains = {way: sign * (mine[way] - theirs[way]) for way in ways}
            if gains[way := max(gains, key=gains.__getitem__)] >= CLEAR:
                yield _more_often(ways[way], mine[way], theirs[way])


def what_my_hand_leaves(facts: LastCard) -> str:
    finish, least, most = facts
    counts = f"Your hand counts {least}" + (f" to {most}" if most > least else "")
    short = finish.need - least
    holes = f"{'up to ' if most > least else ''}{counted(short, 'hole')}"
    if short <= 0:
        return f"{counts}, which is enough, so {_with_enough(finish)}."
    if finish.role == "dealer":
        first = ", if they fall short" * _they_threaten(finish)
        return f"{counts}, which leaves {holes} for pegging and the crib{first}."
    if finish.need - most > _IN_REACH:
        return f"{counts}, which leaves {holes}: too far to peg, so {_without_enough(finish)}."
    return f"{counts}, which leaves {holes} to peg, if you are to be out before they count."


def card_edges(best: CardFacts, other: CardFacts, facts: LastCard) -> list[str]:
    """What the best card makes likelier: in the play, and then at the end of the deal."""
    assert best.endings and other.endings
    mine, theirs, short = best.endings, other.endings, facts.finish.need - facts.least
    gain = (best.advice.win or 0) - (other.advice.win or 0)
    least = max(CLEAR, gain / 2)  # with less, it would not be what decides
    edges = []
    if mine.peg_out - theirs.peg_out >= least and (facts.finish.role == "dealer" or short <= 0):
        edges.append(_more_often("you peg out", mine.peg_out, theirs.peg_out))
    elif short > 0 and mine.peg_enough - theirs.peg_enough >= least:
        edges.append(_more_often(_pegs("you", short), mine.peg_enough, theirs.peg_enough))
    if theirs.they_peg_out - mine.they_peg_out >= least:
        edges.append(_more_often("they peg out", mine.they_peg_out, theirs.they_peg_out))
    if edges:
        return edges

    gaps = [_widest_gap("they", mine.they_peg, theirs.they_peg, -1)]
    if mine.out + mine.they_are_out < _SURE or facts.finish.role == "pone":  # or my holes are spare
        gaps.insert(0, _widest_gap("you", mine.i_peg, theirs.i_peg, 1))
    clear = [gap for gap in gaps if gap.widest >= CLEAR]
    edges = [gap.words for gap in [gap for gap in clear if gap.in_all > 0] or clear]
    gained, denied = mine.out - theirs.out, theirs.they_are_out - mine.they_are_out
    if denied >= max(CLEAR, gained):
        edges.append(_more_often("they are out this deal", mine.they_are_out, theirs.they_are_out))
    elif gained >= CLEAR:
        edges.append(_more_often("you are out this deal", mine.out, theirs.out))
    return edges


def _widest_gap(who: str, chances: list[float], otherwise: list[float], sign: int) -> _Gap:
    gains = [sign * (one - other) for one, other in zip(chances, otherwise, strict=True)]
    at = gains.index(max(gains))
    return _Gap(_more_often(_pegs(who, at + 1), chances[at], otherwise[at]), gains[at], sum(gains))


def _with_enough(finish: Finish) -> str:
    if finish.role == "pone":
        return "all that matters is to stop them pegging out"
    return "you must peg out, or hold them short of counting out"


def _without_enough(finish: Finish) -> str:
    if _they_threaten(finish):
        return "you must hold them short, and get near for the next deal"
    return "it is a race to the next deal, in which they count first"


def _they_threaten(finish: Finish) -> bool:
    return finish.their_need <= _GOOD_DEAL["pone" if finish.role == "dealer" else "dealer"]


def _pegs(who: str, holes: int) -> str:
    return f"{who} peg {counted(holes, 'hole')} or more"


def _more_often(what: str, chance: float, otherwise: float) -> str:
    return f"{what} {percent(chance, 0)} of the time rather than {percent(otherwise, 0)}"
