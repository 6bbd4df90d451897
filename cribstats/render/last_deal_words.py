"""Reasons in a last deal, as a player gives them: the count, the holes left, and who is first."""

from collections.abc import Iterator

from cribstats.coaching.card_grades import CardFacts
from cribstats.coaching.last_deal import CLEAR, Finish, KeepCounts, LastCard, LastThrow
from cribstats.words import counted, percent

_WAYS_TO_WIN = {
    "peg_out": "you peg out",
    "count_out": "you count out before they do",
    "win_later": "you hold them short and win in a later deal",
}
_WAYS_TO_LOSE = {"they_peg_out": "they peg out", "they_count_out": "they count out before you do"}


def finish_words(finish: Finish) -> str:
    first = "they count first" if finish.role == "dealer" else "you count first"
    return f"You need {finish.need} and they need {finish.their_need}; {first}."


def why_this_keep(facts: LastThrow) -> str:
    """How the best keep gets me there, or stops them, where the other does less well."""
    finish, best, other = facts
    edges, gain = list(_keep_edges(best, other)), best.out_on_hand - other.out_on_hand
    told = [_what_the_keeps_count(facts)]
    if edges:
        opening = "But keeping" if gain <= -CLEAR else "Keeping"
        told.append(f"{opening} {best.option.keep}, {', and '.join(edges)}.")
    elif gain < CLEAR:
        opening = "But the first" if gain <= -CLEAR else "The first"
        crib = "your crib" if finish.role == "dealer" else "their crib"
        told.append(f"{opening} gains a little in several ways, over the play and {crib}.")
    else:
        told.append(f"{best.option.keep} is enough more often.")
    return " ".join(told)


def _what_the_keeps_count(facts: LastThrow) -> str:
    finish, best, other = facts
    if best.out_on_hand == other.out_on_hand == 1:
        if finish.role == "pone":
            return "Either keep counts enough, so all that matters is to stop them pegging out."
        return "Either keep counts enough, so you must peg out, or hold them short of counting out."
    counts = f"{_keep_count(best, finish)}, and {_keep_count(other, finish)}."
    if finish.role == "dealer":
        return f"Your hand helps only if they fall short: {counts}"
    return f"Whatever your hand leaves, you must peg: {counts}"


def _keep_count(keep: KeepCounts, finish: Finish) -> str:
    name, short = keep.option.keep, finish.need - keep.usual
    if keep.out_on_hand == 1:
        return f"{name} is enough on any cut"
    usually = f"{name} usually counts {keep.usual}" + (f", {short} short" if short > 0 else "")
    return usually + (
        f" (enough on {percent(keep.out_on_hand, 0)} of cuts)" if keep.out_on_hand else ""
    )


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
    if finish.role == "pone" and short <= 0:
        return f"{counts}, which is enough, so all that matters is to stop them pegging out."
    if finish.role == "pone":
        return f"{counts}, which leaves {holes} to peg, if you are to be out before they count."
    left = "which is enough" if short <= 0 else f"which leaves {holes} for pegging and the crib"
    plan = "so peg out, or give them as little as you can"
    return f"{counts}, {left}, but only if they fall short: {plan}."


def card_edges(best: CardFacts, other: CardFacts, facts: LastCard) -> list[str]:
    """What the best card makes likelier, of the things that decide the game."""
    assert best.endings and other.endings
    mine, theirs, short = best.endings, other.endings, facts.finish.need - facts.least
    edges = []
    if mine.peg_out - theirs.peg_out >= CLEAR and (facts.finish.role == "dealer" or short <= 0):
        edges.append(_more_often("you peg out", mine.peg_out, theirs.peg_out))
    elif short > 0 and mine.peg_enough - theirs.peg_enough >= CLEAR:
        enough = f"you peg {counted(short, 'hole')} or more"
        edges.append(_more_often(enough, mine.peg_enough, theirs.peg_enough))
    if theirs.they_peg_out - mine.they_peg_out >= CLEAR:
        edges.append(_more_often("they peg out", mine.they_peg_out, theirs.they_peg_out))
    return edges


def _more_often(what: str, chance: float, otherwise: float) -> str:
    return f"{what} {percent(chance, 0)} of the time rather than {percent(otherwise, 0)}"
