"""`--explain`: an explanation as remarks and two small tables."""

from collections.abc import Iterator

from cribstats.analysis.discard.point_sources import Sources
from cribstats.analysis.outcome import Endings
from cribstats.analysis.throw_advice import Option
from cribstats.cards import JACK, RANKS
from cribstats.coaching.board_facts import BoardFacts, OutOnHand, WinningCut
from cribstats.coaching.explanation import CutWorth, Explanation, PeggingEffect, Verdict
from cribstats.coaching.skunks import Weighing
from cribstats.errors import one_of
from cribstats.render.blocks import Block, Remarks, Table
from cribstats.render.figures import cost_of, gains_of, gap, parts_of, percents_of, points_of
from cribstats.render.last_deal_words import finish_words
from cribstats.render.stakes_words import (
    all_but_decided,
    in_all,
    plays_for,
    skunk_at_stake,
    skunks_key,
)
from cribstats.render.terminal import role_phrase
from cribstats.render.throw_words import advantage, why_late
from cribstats.words import listed, percent

_ENDINGS = (  # in the order of the fields of `Endings`
    "you peg out",
    "you count out first",
    "both are held short, and you win later",
    "they peg out",
    "they count out first",
    "both are held short, and you lose later",
)


def explanation_blocks(explanation: Explanation) -> list[Block]:
    best, board = explanation.verdict.best, explanation.board
    heading = f"{role_phrase(best.role)}: why {best.discard}"
    blocks: list[Block] = [Remarks(heading, list(_remarks(explanation)))]
    if board and board.endings:
        blocks.append(_endings(board))
    if not (board and board.decisive):
        blocks.append(_sources(explanation))
    return [*blocks, _cuts(explanation.cuts, with_crib=not board or board.crib_matters)]


def why_best(verdict: Verdict) -> str:
    best, by, other, on_points, points_explain = verdict
    if other is None or on_points is None:
        return "Every throw comes to the same."
    margin = cost_of(best, other, by)
    text = f"It beats {other.discard} by {margin}"
    if points_explain and on_points.better == other:
        text += f", though for points {other.discard} {advantage(on_points)}"
    elif points_explain:
        text += f": it {advantage(on_points)}"
    return " ".join([f"{text}.", *skunks_key([margin])])


def _remarks(explanation: Explanation) -> Iterator[str]:
    if explanation.board:
        yield from _on_the_board(explanation.board, explanation.verdict)
    elif explanation.pegging:
        yield why_best(explanation.verdict)
        yield _pegging_effect(explanation.pegging, explanation.verdict.by)
    if explanation.leads:
        best, *close = explanation.leads
        # In a last deal the cut says how much pone must peg, and the lead often changes with it.
        last_deal = explanation.board is not None and explanation.board.decisive
        proviso = " on average, but ask peg once you know the cut" * last_deal
        ties = f" {listed(close)} would do all but as well." * bool(close)
        yield f"Allowing for the cards thrown, the best lead is {best}{proviso}.{ties}"


def _pegging_effect(effect: PeggingEffect, by: str) -> str:
    overall, plain = effect
    if plain is None:
        return f"Pegging does not change the choice: {overall.discard} is best with it or without."
    gains = gains_of(overall, plain, by)
    margin = f"{-gains.net:.2f}" if gains.net < 0 else "a hair"
    return (
        f"Pegging changes the choice. For hand and crib alone {plain.discard} is the throw, by "
        f"{margin}, but keeping {overall.keep} pegs {gains.pegging:.2f} better."
    )


def _on_the_board(facts: BoardFacts, verdict: Verdict) -> Iterator[str]:
    best, dealing = verdict.best, verdict.best.role == "dealer"
    late, weighing = (facts.reason.late, facts.reason.weighing) if facts.reason else (None, None)
    yield finish_words(facts.finish)
    if facts.for_the_skunk:
        yield all_but_decided(facts.for_the_skunk)
    if facts.decisive:
        yield _what_decides(facts.endings[0][1], dealing)
    if weighing and weighing.decides and verdict.runner_up:
        stake = "" if facts.for_the_skunk else f"{skunk_at_stake(weighing.decides)} "
        other = verdict.runner_up.discard
        yield f"{stake}{best.discard} {plays_for(weighing.decides)} with {other}."
    else:
        yield why_best(verdict._replace(points_explain=verdict.points_explain and not late))
    if late:
        yield why_late(late)
    if facts.out_on_hand:
        yield _out_on_hand(facts.out_on_hand, dealing)
    yield _for_points(facts.for_points, best)


def _for_points(instead: Weighing | None, best: Option) -> str:
    if instead is None:
        return "No throw is worth more for points, either."
    assert isinstance(instead.other, Option)
    gain = gap(instead.other.total, best.total)
    better = plays_for(instead.decides) if instead.decides else in_all(instead)
    return (
        f"For points alone you would throw {instead.other.discard}, which is worth {gain:.2f} "
        f"more. But {best.discard} {better or 'suits the score a little better'}."
    )


def _what_decides(endings: Endings, dealing: bool) -> str:
    names = (
        "pegging out" + ", his heels included," * dealing,
        "counting out first",
        "holding them short and winning later",
    )
    ways = sorted(zip(endings, _ending_percents(endings), names, strict=False), reverse=True)
    told = [f"by {name} {chance}" for _, chance, name in ways if chance not in ("0%", "<1%")]
    if not told:
        return "They are all but sure to get out first, whatever you keep."
    told[0] += " of the time"
    return f"You win {listed(told)}."


def _ending_percents(endings: Endings) -> list[str]:
    """The ways to win add up to the chance of winning, and the ways to lose to the rest."""
    wins, losses = endings[:3], endings[3:]
    return percents_of(wins) + percents_of(losses, total=gap(1, sum(wins)))


def _endings(facts: BoardFacts) -> Table:
    throws, endings = zip(*facts.endings, strict=True)
    rows = list(zip(_ENDINGS, *map(_ending_percents, endings), strict=True))
    title = "how it ends (modelled), throwing"
    return Table([title, *throws], rows)


def _out_on_hand(out: OutOnHand, dealing: bool) -> str:
    if not out.cuts:
        more = f"{out.short} more from {'pegging or the crib' if dealing else 'pegging'}"
        return f"No cut puts you out on the hand alone: at best you need {more}."
    heels = dealing and any(cut.rank == JACK for cut in out.cuts) and not out.certain
    outcome = "puts you out on the hand alone" + " or with his heels" * heels
    proviso = f"if they have not {'gone' if dealing else 'pegged'} out first"
    if out.certain:
        return f"Any cut {outcome}, {proviso}."
    cuts = f"A cut of {one_of(_cut_names(out.cuts))}"
    others = [name for rank, name in enumerate(RANKS) if rank not in {cut.rank for cut in out.cuts}]
    if 0 < len(others) < 5 and all(cut.any_suit for cut in out.cuts):
        cuts = f"A cut of any rank but {one_of(others)}"
    return f"{cuts} ({percent(out.chance, 0)}) {outcome}, {proviso}."


def _cut_names(cuts: list[WinningCut]) -> list[str]:
    names, for_nobs = [], []
    for cut in cuts:
        if cut.any_suit or cut.cards:
            names += [f"any {RANKS[cut.rank]}"] if cut.any_suit else cut.cards
        else:
            for_nobs.append(RANKS[cut.rank])
    return [*names, f"the {one_of(for_nobs)} of your jack's suit"] if for_nobs else names


def _sources(explanation: Explanation) -> Table:
    rows = []
    for option, hand, crib, crib_share in explanation.sources:
        points = points_of(option, explanation.verdict.by)
        rows.append([option.discard, "hand", *_source_cells(hand, points.hand)])
        rows.append(["", "crib", *_source_cells(crib, points.crib / crib_share)])
    kinds = explanation.sources[0].hand._fields
    return Table(["throw", "", *kinds, "in all"], rows, left=(0, 1))


def _source_cells(sources: Sources, total: float) -> list[str]:
    """They are rounded from the right, so that the fifteens take up what is left over."""
    parts = parts_of(reversed(sources), total=total)[::-1]
    return [f"{points:z.2f}" for points in (*parts, total)]


def _cuts(cuts: list[CutWorth], with_crib: bool) -> Table:
    hands = [f"{cut.hands[0]}{'+' * (len(cut.hands) > 1)}" if cut.hands else "-" for cut in cuts]
    cribs = ["-" if cut.crib is None else f"{cut.crib:.1f}" for cut in cuts]
    rows = [["cards", *(str(cut.cards) for cut in cuts)], ["hand", *hands], ["crib", *cribs]]
    footnote = "+ The right suit adds to the hand, for nobs or a flush."
    footnote *= any(len(cut.hands) > 1 for cut in cuts)
    return Table(["cut", *RANKS], rows if with_crib else rows[:-1], footnote=footnote)
