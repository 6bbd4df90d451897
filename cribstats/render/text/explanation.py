"""`--explain`: an explanation as remarks and two small tables."""

from collections.abc import Iterator

from cribstats.analysis.throw_advice import Option
from cribstats.analysis.winning.endings import Endings
from cribstats.cards import JACK, RANKS
from cribstats.coaching.board_facts import BoardFacts, OutOnHand, WinningCut
from cribstats.coaching.explanation import CutWorth, Explanation, PeggingEffect, Verdict
from cribstats.coaching.skunks import Weighing
from cribstats.errors import one_of
from cribstats.render.blocks import Block, Remarks, Table
from cribstats.render.last_deal_words import finish_words
from cribstats.render.stakes_words import all_but_decided, in_all, plays_for, skunk_at_stake
from cribstats.render.terminal import role_phrase
from cribstats.render.throw_words import advantage, why_late
from cribstats.words import listed, loss_text, loss_with_unit, percent

_ENDINGS = {
    "you peg out": "peg_out",
    "you count out first": "count_out",
    "they peg out": "they_peg_out",
    "they count out first": "they_count_out",
    "both are held short, and you win later": "win_later",
    "both are held short, and you lose later": "lose_later",
}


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
    _, by, other, on_points, points_explain, margin = verdict
    if other is None or on_points is None:
        return "Every throw comes to the same."
    text = f"It beats {other.discard} by {loss_with_unit(margin, by)}"
    if not points_explain:
        return f"{text}."
    if on_points.better == other:
        return f"{text}, though for points {other.discard} {advantage(on_points)}."
    return f"{text}: it {advantage(on_points)}."


def _remarks(explanation: Explanation) -> Iterator[str]:
    if explanation.board:
        yield from _on_the_board(explanation.board, explanation.verdict)
    elif explanation.pegging:
        yield why_best(explanation.verdict)
        yield _pegging_effect(explanation.pegging)
    if explanation.best_lead:
        # In a last deal the cut says how much pone must peg, and the lead often changes with it.
        last_deal = explanation.board is not None and explanation.board.decisive
        proviso = " on average, but ask peg once you know the cut" * last_deal
        yield f"The best lead is {explanation.best_lead}{proviso}."


def _pegging_effect(effect: PeggingEffect) -> str:
    overall, plain = effect
    if plain is None:
        return f"Pegging does not change the choice: {overall.discard} is best with it or without."
    return (
        f"Pegging changes the choice. For hand and crib alone {plain.discard} is the throw, by "
        f"{loss_text(plain.net - overall.net, 'net')}, but keeping {overall.keep} pegs "
        f"{loss_text(overall.pegging - plain.pegging, 'pegging')} better."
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
    gain = instead.other.total - best.total
    better = plays_for(instead.decides) if instead.decides else in_all(instead)
    return (
        f"For points alone you would throw {instead.other.discard}, which is worth {gain:.2f} "
        f"more. But {best.discard} {better or 'suits the score a little better'}."
    )


def _what_decides(endings: Endings, dealing: bool) -> str:
    chances = {
        "pegging out" + ", his heels included," * dealing: endings.peg_out,
        "counting out first": endings.count_out,
        "holding them short and winning later": endings.win_later,
    }
    ways = [way for way in sorted(chances, key=chances.__getitem__)[::-1] if chances[way] >= 0.005]
    if not ways:
        return "They are all but sure to get out first, whatever you keep."
    told = [f"by {way} {percent(chances[way], 0)} of the time" for way in ways[:1]]
    told += [f"by {way} {percent(chances[way], 0)}" for way in ways[1:]]
    return f"You win {listed(told)}."


def _endings(facts: BoardFacts) -> Table:
    throws, endings = zip(*facts.endings, strict=True)
    rows = [
        [name, *(percent(getattr(each, field), 0) for each in endings)]
        for name, field in _ENDINGS.items()
    ]
    title = f"how it ends ({'sampled' if facts.sampled else 'modelled'}), throwing"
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
    rows = [
        [throw, name, *(f"{part:.2f}" for part in (*points, sum(points)))]
        for discard, hand, crib in explanation.sources
        for throw, name, points in ((discard, "hand", hand), ("", "crib", crib))
    ]
    kinds = explanation.sources[0].hand._fields
    return Table(["throw", "", *kinds, "in all"], rows, left=(0, 1))


def _cuts(cuts: list[CutWorth], with_crib: bool) -> Table:
    hands = [f"{cut.hands[0]}{'+' * (len(cut.hands) > 1)}" if cut.hands else "-" for cut in cuts]
    cribs = ["-" if cut.crib is None else f"{cut.crib:.1f}" for cut in cuts]
    rows = [["cards", *(str(cut.cards) for cut in cuts)], ["hand", *hands], ["crib", *cribs]]
    footnote = "+ The right suit adds to the hand, for nobs or a flush."
    footnote *= any(len(cut.hands) > 1 for cut in cuts)
    return Table(["cut", *RANKS], rows if with_crib else rows[:-1], footnote=footnote)
