"""`discard --explain` and `--compare`: why the best throw is best, and why not another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cribstats.analysis.card_advice import rank_cards
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.outcome import Endings
from cribstats.analysis.pegging import Turn
from cribstats.analysis.ranking import beats
from cribstats.analysis.sources import Sources, crib_sources, hand_sources
from cribstats.analysis.throw_advice import Option, RankedThrows
from cribstats.cards import JACK, NAMES, RANKS, Rank, cards_of_rank
from cribstats.coaching import skunks
from cribstats.coaching.cards import all_but_tied
from cribstats.coaching.figures import cost_of, gains_of, gap, parts_of, percents_of, points_of
from cribstats.coaching.throws import crib_matters, endings_of, hand_with_heels, throw_reason
from cribstats.errors import one_of
from cribstats.formats.blocks import Block, Document, Remarks, Table
from cribstats.models.play import PONE
from cribstats.notation import as_written
from cribstats.position import Position
from cribstats.rules import WIN_COLUMNS
from cribstats.stakes import PLAYED_FOR, USUAL_BY
from cribstats.words import ROLE_PHRASES, UNSEEN_GAIN, listed, percent, unit_of

_MUCH_PEGGING = 12  # further than this beyond the best hand, going out is not worth a word
_SURE_TO_GO_ON = 0.97
_NEVER = ("0%", "<1%")
_ENDINGS = (  # in the order of the fields of `Endings`
    "you peg out",
    "you count out first",
    "both are held short, and you win later",
    "they peg out",
    "they count out first",
    "both are held short, and you lose later",
)


class Source(NamedTuple):
    """Where the average points of one throw's hand, or of its crib, come from."""

    discard: str
    part: str
    fifteens: float
    pairs: float
    runs: float
    flush: float
    nobs: float


class CutWorth(NamedTuple):
    """What one rank of starter does for the best throw."""

    rank: str
    cards: int  # left in the pack
    hand_min: int | None  # by the starter's suit
    hand_max: int | None
    crib: float | None  # on average


class ByStarter(NamedTuple):
    """What each of two throws comes to on one rank of starter.

    That is the figure that orders them, or the chance of a skunk if the game is all but decided.
    """

    rank: str
    cards: int  # left in the pack
    best: float
    other: float


@dataclass(frozen=True, repr=False)
class ThrowExplanation(Document):
    role: str
    best: Option
    runner_up: Option | None  # None if every throw comes to the same
    gains: dict[str, float]  # of the best on the runner-up, in hand, crib and pegging
    best_lead: str | None  # for pone in a two-player game
    sources: list[Source]
    cuts: list[CutWorth]
    endings: dict[str, Endings]  # by throw, where the game may end in this deal
    blocks: Sequence[Block] = field(compare=False)


@dataclass(frozen=True, repr=False)
class ThrowComparison(Document):
    best: Option
    other: Option  # the one asked about, or if that is best the runner-up
    starters: list[ByStarter]
    blocks: Sequence[Block] = field(compare=False)


class EachRole(Document, tuple[ThrowExplanation | ThrowComparison, ...]):
    """The explanations of an analysis that has several roles."""

    def __init__(self, each: Sequence[Document]) -> None:
        self.blocks = [block for explanation in each for block in explanation.blocks]


def why_best(ranked: RankedThrows, best: Option, other: Option | None) -> str:
    """Returns sentences that advise the `best` throw, say why it beats `other`, and give what
    `other` would cost."""
    if other is None or other.rank == 1:
        return "Every throw comes to the same."
    opening = f"Throw {best.discard} and keep {best.keep}"
    margin = f"Throwing {other.discard} instead costs {cost_of(best, other, ranked.by)}."
    return f"{throw_reason(ranked, best, other).told(opening)} {margin}"


def explain_throw(ranked: RankedThrows, with_lead: bool = True) -> ThrowExplanation:
    """Explains the best throw in remarks and tables, for `discard --explain`. `with_lead` also
    names pone's best lead, which needs a search that takes most of the running time."""
    values, best, other, position = ranked.values, ranked.best, ranked.runner_up, ranked.position
    rules, both = values.opponent.rules, [best, *filter(None, [other])]
    endings = {}
    if position and (skunks.in_doubt(best.win) or not _skunk_in_doubt(ranked)):
        endings = {option.discard: endings_of(ranked, option) for option in both}
    if endings and endings[best.discard].another_deal >= _SURE_TO_GO_ON:
        endings = {}
    is_last_deal = bool(endings) and endings[best.discard].another_deal < 0.5

    remarks = [why_best(ranked, best, other)]
    if position:
        remarks += _at_the_score(ranked, position, endings[best.discard] if is_last_deal else None)
    else:
        remarks.append(_what_pegging_changes(ranked))
    leads = _best_leads(ranked) if with_lead and best.role == "pone" and rules.players == 2 else []
    if leads:
        # In a last deal the cut says how much pone must peg, and the lead often changes with it.
        proviso = " on average, but ask peg once you know the cut" if is_last_deal else ""
        ties = f" {listed(leads[1:])} would do all but as well." if leads[1:] else ""
        remarks.append(
            f"Allowing for the cards thrown, the best lead is {leads[0]}{proviso}.{ties}"
        )

    sources = [
        Source(option.discard, part, *find(values, ranked.place_of(option)))
        for option in both
        for part, find in (("hand", hand_sources), ("crib", crib_sources))
    ]
    cuts = [_cut_worth(ranked, rank) for rank in range(len(RANKS))]
    blocks: list[Block] = [Remarks(f"{ROLE_PHRASES[best.role]}: why {best.discard}", remarks)]
    blocks += [_endings_table(endings)] if endings else []
    blocks += [] if is_last_deal else [_sources_table(ranked, both, sources)]
    blocks.append(_cuts_table(cuts, not position or crib_matters(best, *position.needs(rules))))
    gains = {
        part: weight * (getattr(best, part) - getattr(other or best, part))
        for part, weight in (("hand", 1), ("crib", values.crib_share), ("pegging", 1))
    }
    lead = leads[0] if leads else None
    return ThrowExplanation(best.role, best, other, gains, lead, sources, cuts, endings, blocks)


def compare_throws(ranked: RankedThrows, other: Option) -> ThrowComparison:
    """Compares the best throw with `other` on each rank of starter, for `discard --compare`. If
    `other` is the best, it is compared with the runner-up."""
    best, other = (other, ranked.runner_up or other) if other.rank == 1 else (ranked.best, other)
    scored = ranked.by in WIN_COLUMNS
    name = skunks.figure_at_issue([best, other], ranked.by) if scored else ranked.by
    both = best, other
    starters = [
        ByStarter(RANKS[rank], cards, *(_on_a_cut(ranked, one, rank, name) for one in both))
        for rank, cards in enumerate(map(int, ranked.values.unseen))
        if cards
    ]
    sign = -1 if name == "skunked" else 1
    gains = {cut.rank: sign * (cut.best - cut.other) for cut in starters}
    remarks = [why_best(ranked, best, other)]
    names = f"Throwing {best.discard}", f"Throwing {other.discard}"
    remarks += where_better(*names, gains, scored, "on a cut of", "on any cut")
    is_chance = "chance" in skunks.FIGURES.get(name, "")

    def cell(value: float) -> str:
        return percent(value, 0).rstrip("%") if is_chance else f"{value:z.{1 + scored}f}"

    rows = [
        ["cards", *(str(cut.cards) for cut in starters)],
        [best.discard, *(cell(cut.best) for cut in starters)],
        [other.discard, *(cell(cut.other) for cut in starters)],
    ]
    key = f"The {unit_of(ranked.by) if scored else ranked.by} of each throw,"
    key = f"Your {skunks.FIGURES[name]}, in per cent," if is_chance else key
    heading = f"{ROLE_PHRASES[best.role]}: {best.discard} against {other.discard}"
    blocks: list[Block] = [Remarks(heading, remarks)]
    if other.rank > 1:
        blocks.append(Table(["cut", *gains], rows, footnote=f"{key} once the starter is cut."))
    return ThrowComparison(best, other, starters, blocks)


def where_better(
    best: str, other: str, gains: dict[str, float], scored: bool, when: str, always: str
) -> Iterator[str]:
    """Yields sentences on the starters or replies for which each of two choices is clearly better.

    `gains` is the lead of `best` over `other` for each of them: in points, unless `scored`. `when`
    introduces a list of them ("on a cut of"), and `always` stands for all ("on any cut").
    """
    least = 0.005 if scored else 0.05
    ahead = [name for name, gain in gains.items() if gain >= least]
    behind = [name for name, gain in gains.items() if gain <= -least]
    if len(ahead) == len(gains) > 2:
        yield f"{best} is better {always}."
    elif ahead:
        yield f"{best} is better {when} {one_of(ahead)}."
    if behind:
        yield f"{other} is better {when} {one_of(behind)}, which does not make up for the rest."


def _what_pegging_changes(ranked: RankedThrows) -> str:
    overall, plain = ranked.ordered_by("total").best, ranked.ordered_by("net").best
    if not beats(plain.net, overall.net):
        return f"Pegging does not change the choice: throw {overall.discard} with it or without."
    gains = gains_of(overall, plain, ranked.by)
    margin = f"{-gains.net:.2f}" if gains.net < 0 else "a hair"
    return (
        f"Pegging changes the choice. For hand and crib alone {plain.discard} is the throw, by "
        f"{margin}, but keeping {overall.keep} pegs {gains.pegging:.2f} better."
    )


def _skunk_in_doubt(ranked: RankedThrows) -> bool:
    return any(skunks.in_doubt(one.skunk) or skunks.in_doubt(one.skunked) for one in ranked.options)


def _at_the_score(
    ranked: RankedThrows, position: Position, last_deal: Endings | None
) -> Iterator[str]:
    best, rules = ranked.best, ranked.values.opponent.rules
    (need, their_need), is_dealer = position.needs(rules), best.role == "dealer"
    first = "they" if is_dealer else "you"
    yield f"You need {need} and they need {their_need}; {first} count first."
    if not skunks.in_doubt(best.win) and _skunk_in_doubt(ranked):
        yield skunks.all_but_decided(max(best.skunk or 0, best.skunked or 0), position, rules)
    if last_deal:
        yield _ways_to_win(last_deal, is_dealer)
    if need <= hand_with_heels(ranked, best).max() + _MUCH_PEGGING:
        yield _out_on_the_hand(ranked, need)
    for_points = ranked.ordered_by("total").best
    if for_points.total - best.total < UNSEEN_GAIN:
        yield "No throw is worth more for points, either."
    else:
        yield (
            f"For points alone you would throw {for_points.discard}, which is worth "
            f"{gap(for_points.total, best.total):.2f} more. At this score that costs "
            f"{cost_of(best, for_points, ranked.by)}."
        )


def _ways_to_win(endings: Endings, is_dealer: bool) -> str:
    pegging = "pegging out, his heels included," if is_dealer else "pegging out"
    names = pegging, "counting out first", "holding them short and winning later"
    ways = sorted(zip(endings, _ending_percents(endings), names, strict=False), reverse=True)
    told = [f"by {name} {chance}" for _, chance, name in ways if chance not in _NEVER]
    if not told:
        return "They are all but sure to get out first, whatever you keep."
    return f"You win {listed([f'{told[0]} of the time', *told[1:]])}."


def _out_on_the_hand(ranked: RankedThrows, need: int) -> str:
    """Returns a sentence, for the explanation of a late throw, on which starters give the best keep
    the `need` points that win the game. The dealer's 2 for his heels count too."""
    values, is_dealer = ranked.values, ranked.best.role == "dealer"
    points, possible = hand_with_heels(ranked, ranked.best), values.starters > 0
    enough = possible & (points >= need)
    if not enough.any():
        source = "pegging or the crib" if is_dealer else "pegging"
        more = f"{need - points[possible].max()} more from {source}"
        return f"No cut puts you out on the hand alone: at best you need {more}."
    proviso = f"if they have not {'gone' if is_dealer else 'pegged'} out first"
    if (enough == possible).all():
        return f"Any cut puts you out on the hand alone, {proviso}."

    good, left = (each.reshape(len(RANKS), -1).sum(axis=1) for each in (enough, possible))
    whole = [RANKS[rank] for rank in np.flatnonzero((good == left) & (good > 0))]
    in_part = np.flatnonzero((good > 0) & (good < left)).tolist()
    names = [f"any {rank}" for rank in whole]
    if values.hand.suited:
        names += [NAMES[card] for rank in in_part for card in cards_of_rank(rank) if enough[card]]
    elif in_part:
        names.append(f"the {one_of([RANKS[rank] for rank in in_part])} of your jack's suit")
    others = [rank for rank in RANKS if rank not in whole]
    if 0 < len(others) < 5 and not in_part:
        names = [f"any rank but {one_of(others)}"]
    heels = " or with his heels" if is_dealer and good[JACK] else ""
    chance = percent(values.starters @ enough, 0)
    return f"A cut of {one_of(names)} ({chance}) puts you out on the hand alone{heels}, {proviso}."


def _best_leads(ranked: RankedThrows) -> list[str]:
    """Returns pone's best opening lead after the best throw, and then any that are about as good,
    for the explanation of the throw to name."""
    values, place = ranked.values, ranked.places[0]
    keep, suited = values.keeps[place], values.hand.suited
    turn = Turn.before_the_play(PONE, keep, values.throws[place], suited)
    legal = [as_written(card, suited) for card in keep]
    by = ranked.by if ranked.by in PLAYED_FOR else USUAL_BY
    cards = rank_cards(turn, legal, values.opponent, ranked.position, by)
    return cards.tied_for_best + all_but_tied(cards)


def _cut_worth(ranked: RankedThrows, rank: Rank) -> CutWorth:
    values, place = ranked.values, ranked.places[0]
    cards = [card for card in cards_of_rank(rank) if values.starters[card]]
    if not cards:
        return CutWorth(RANKS[rank], 0, None, None, None)
    crib = values.on_a_cut(values.crib_by_starter(place), cards)
    hands = values.hands[place, cards].tolist()
    return CutWorth(RANKS[rank], int(values.unseen[rank]), min(hands), max(hands), crib)


def _on_a_cut(ranked: RankedThrows, option: Option, rank: Rank, figure: str) -> float:
    values, place, cut = ranked.values, ranked.place_of(option), list(cards_of_rank(rank))
    if ranked.position and ranked.by in WIN_COLUMNS:
        outcome = Forecaster(values.opponent).after_throw(values, ranked.position, [place], cut)
        return float(outcome.figures()[figure][0])
    share = 0 if ranked.by == "hand" else values.crib_share
    nets = values.hands[place] + share * values.crib_by_starter(place)
    pegging = option.pegging if ranked.by == "total" else 0
    return values.on_a_cut(nets, cut) + pegging


def _ending_percents(endings: Endings) -> list[str]:
    """Returns table cells for the chances of the three ways to win and the three ways to lose, in
    whole per cent. They are rounded so that the wins add up to the chance of winning."""
    return percents_of(endings[:3]) + percents_of(endings[3:], total=gap(1, endings.win))


def _endings_table(endings: dict[str, Endings]) -> Table:
    rows = zip(_ENDINGS, *map(_ending_percents, endings.values()), strict=True)
    likely = [row for row in rows if any(cell not in _NEVER for cell in row[1:])]
    return Table(["how it ends (modelled), throwing", *endings], likely)


def _sources_table(ranked: RankedThrows, options: list[Option], sources: list[Source]) -> Table:
    """A table of where each throw's points come from. The fifteens absorb the rounding."""
    share, totals = ranked.values.crib_share, []
    for points in (points_of(option, ranked.by) for option in options):
        totals += [points.hand, points.crib / share]
    rows = []
    for (discard, part, *by_kind), total in zip(sources, totals, strict=True):
        cells = [f"{each:z.2f}" for each in (*parts_of(by_kind[::-1], total=total)[::-1], total)]
        rows.append([discard if part == "hand" else "", part, *cells])
    return Table(["throw", "", *Sources._fields, "in all"], rows, left=(0, 1))


def _cuts_table(cuts: list[CutWorth], with_crib: bool) -> Table:
    hands = [str(cut.hand_min) + ("" if cut.hand_max == cut.hand_min else "+") for cut in cuts]
    rows = [
        ["cards", *(str(cut.cards) for cut in cuts)],
        ["hand", *(hand if cut.cards else "-" for hand, cut in zip(hands, cuts, strict=True))],
        ["crib", *(f"{cut.crib:.1f}" if cut.cards else "-" for cut in cuts)],
    ]
    key = "+ The right suit adds to the hand, for nobs or a flush." if "+" in "".join(hands) else ""
    return Table(["cut", *RANKS], rows if with_crib else rows[:-1], footnote=key)
