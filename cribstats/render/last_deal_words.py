"""Reasons in a late deal, as a player gives them: the count, the holes left, and who is first."""

from cribstats.coaching.aims import Aim, Edge
from cribstats.coaching.card_grades import CardFacts
from cribstats.coaching.last_deal import CLEAR, Finish, KeepCounts, LastCard, LastThrow
from cribstats.render.figures import gains_of, gap
from cribstats.words import counted, listed, percent

# What decides the deal, the field of `Ways` that shows it, and that field in words.
_AIMS: dict[Aim, tuple[str, str, str]] = {
    "peg out": ("pegging out before they count", "peg_out", "you peg out"),
    "stop them pegging out": ("stopping them pegging out", "they_peg_out", "they peg out"),
    "get out": ("getting out in this deal", "out", "you are out first"),
    "hold them short": ("holding them short in this deal", "they_are_out", "they are out first"),
}
MY_OWN_HOLES: tuple[Aim, ...] = ("peg out", "get out")
_IN_REACH = 6  # holes that a player may hope to peg
_SEEN = 0.1  # points
_ALL_ONE = 0.002  # in the chance of winning


def finish_words(finish: Finish) -> str:
    first = "they count first" if finish.role == "dealer" else "you count first"
    return f"You need {finish.need} and they need {finish.their_need}; {first}."


def what_decides(edge: Edge, finish: Finish, choice: str, because: str = "") -> str:
    """`choice` is such as "with 5H"."""
    if edge.aim == "next deal":
        first = "you count first" if finish.role == "dealer" else "they count first"
        return (
            f"There is another deal {percent(edge.best.goes_on, 0)} of the time, in which {first}. "
            "What decides it is how near each of you gets for that one."
        )
    aim, way, what = _AIMS[edge.aim]
    chances = getattr(edge.best, way), getattr(edge.other, way)
    told = f"What decides it is {aim}: {choice}, {_more_often(what, *chances)}"
    return f"{told}, as {because}." if because else f"{told}."


def why_this_keep(facts: LastThrow, on_points: str) -> str:
    """`on_points` is what the best throw gains and gives up in them."""
    finish, best, other, *_, edge = facts
    if edge and edge.aim == "next deal":
        return f"{what_decides(edge, finish, '')} {_toward_the_next_deal(facts, edge, on_points)}"
    if best.out_on_hand == other.out_on_hand == 1:
        counts = f"{best.option.keep} and {other.option.keep} both count enough."
    else:
        counts = f"{_keep_count(best, finish)}, and {_keep_count(other, finish)}."
    if edge is None:
        return f"{counts} What decides it is getting out at once, and the first does so more often."
    if (best.option.win or 0) - (other.option.win or 0) < _ALL_ONE:
        return f"{counts} There is next to nothing between them."
    decides = what_decides(edge, finish, "keeping the first", _how_the_keep_helps(facts, edge.aim))
    smaller = _more_in_hand(facts) < 0 and best.out_on_hand < 1
    if smaller or other.out_on_hand - best.out_on_hand >= CLEAR:
        too_late = finish.role == "dealer" and edge.aim != "get out"
        why = ", which is no use if they are out first" * too_late
        return f"{counts} {decides} That outweighs the bigger hand{why}."
    return f"{counts} {decides}"


def _toward_the_next_deal(facts: LastThrow, edge: Edge, on_points: str) -> str:
    gains = gains_of(facts.best.option, facts.other.option, facts.on_points.by)
    dealing = facts.finish.role == "dealer"
    told = f"On average, keeping {facts.best.option.keep} rather than {facts.other.option.keep}"
    if gains.total >= 0:
        told = f"{told} {on_points}: you are {gains.total:z.2f} better off in all."
    else:
        parts = {
            "getting near with your hand": gains.hand,
            "a big crib" if dealing else "holding down their crib": gains.crib,
            "winning the play": gains.pegging,
        }
        most = max(parts, key=parts.__getitem__)
        less = f"That is {-gains.total:.2f} less in all"
        told += f" {on_points}. {less}, but here {most} matters most."
    threats = edge.best.they_are_out, edge.other.they_are_out
    if threats[1] - threats[0] >= CLEAR:
        told += f" It also holds them short: {_more_often('they are out in this deal', *threats)}."
    return told


def _keep_count(keep: KeepCounts, finish: Finish) -> str:
    name, average = keep.option.keep, keep.option.hand
    if keep.out_on_hand == 1:
        return f"{name} is enough on any cut"
    short = gap(finish.need, average, 1)
    told = f"{name} averages {average:.1f}" + f", {short:.1f} short" * (short > 0)
    return told + f" (enough on {percent(keep.out_on_hand, 0)} of cuts)" * bool(keep.out_on_hand)


def _more_in_hand(facts: LastThrow) -> float:
    return gap(facts.best.option.hand, facts.other.option.hand, 1)


def _how_the_keep_helps(facts: LastThrow, aim: Aim) -> str:
    """The hand and the crib, where they bear on the aim. All else can only be in the play."""
    gains, dealing, ways = facts.on_points, facts.finish.role == "dealer", []
    if aim == "get out" and _more_in_hand(facts) > 0:
        ways.append(f"it counts {_more_in_hand(facts):.1f} more on average")
    crib_bears = aim == ("get out" if dealing else "hold them short") and facts.crib_matters
    if crib_bears and gains.crib >= _SEEN:
        ways.append(
            f"you put {gains.crib:.1f} {'more in your' if dealing else 'less in their'} crib"
        )
    if not ways or gains.pegging >= 3 * _SEEN:
        in_play = "do better in the play" if aim in MY_OWN_HOLES else "give less away in the play"
        ways.append(f"its cards {in_play}")
    return listed(ways)


def what_my_hand_leaves(facts: LastCard) -> str:
    finish, least, most = facts
    counts = f"Your hand counts {least}" + (f" to {most}" if most > least else "")
    if least >= finish.need:
        return f"{counts}, which is enough{' if they fall short' * (finish.role == 'dealer')}."
    holes = f"{'up to ' if most > least else ''}{counted(finish.need - least, 'hole')}"
    if finish.role == "pone" and finish.need - most > _IN_REACH:
        return f"{counts}, which leaves you {holes} short."
    means = "for pegging and the crib" if finish.role == "dealer" else "to peg"
    return f"{counts}, which leaves {holes} {means}."


def how_the_card_helps(best: CardFacts, other: CardFacts, aim: Aim, facts: LastCard) -> str:
    """The holes that it gets, or denies, toward the aim. Pegging out needs no more said."""
    assert best.endings and other.endings
    mine, theirs, short = best.endings, other.endings, facts.finish.need - facts.least
    gained, denied = holes_gained_and_denied(best, other)
    if aim == "hold them short":
        return denied and f"{denied}. Those holes put them out when their show falls just short"
    if aim != "get out":
        return ""
    if facts.finish.role == "pone" and short > 0 and facts.least == facts.most:
        return f"you peg {'that hole' if short == 1 else f'those {short}'} more often"
    if short > 0 and mine.peg_enough - theirs.peg_enough >= CLEAR:
        return _more_often(_pegs("you", short), mine.peg_enough, theirs.peg_enough)
    return gained


def holes_gained_and_denied(best: CardFacts, other: CardFacts) -> tuple[str, str]:
    """Each for the number of holes at which the best card does most, if it does anything."""
    assert best.endings and other.endings
    return (
        _widest_gap("you", best.endings.i_peg, other.endings.i_peg, 1),
        _widest_gap("they", best.endings.they_peg, other.endings.they_peg, -1),
    )


def _widest_gap(who: str, chances: list[float], otherwise: list[float], sign: int) -> str:
    gains = [sign * (one - other) for one, other in zip(chances, otherwise, strict=True)]
    at = gains.index(max(gains))
    return _more_often(_pegs(who, at + 1), chances[at], otherwise[at]) * (gains[at] >= CLEAR)


def _pegs(who: str, holes: int) -> str:
    return f"{who} peg {counted(holes, 'hole')} or more"


def _more_often(what: str, chance: float, otherwise: float) -> str:
    digits = int(abs(chance - otherwise) < CLEAR)
    return f"{what} {percent(chance, digits)} of the time rather than {percent(otherwise, digits)}"
