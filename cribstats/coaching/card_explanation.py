"""Words `peg --explain` and `--compare`: why the best card is best, and what the opponent seems to
hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cribstats.analysis.card_advice import Advice, RankedCards, TheirReply
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.cards import PIPS, RANKS
from cribstats.coaching.cards import RARE_REPLY, card_reason, situation_of
from cribstats.coaching.figures import gap, percents_of
from cribstats.coaching.skunks import figure_at_issue
from cribstats.coaching.throw_explanation import where_better
from cribstats.errors import CardError, one_of
from cribstats.formats.blocks import Block, Document, Remarks, Table
from cribstats.notation import Cards, card_name, read_cards
from cribstats.stakes import PLAYED_FOR
from cribstats.words import percent

_TELLING = 0.06  # a change in the chance of a rank that is worth a word
_AS_NAMED = 0.9  # an opponent who is this likely to be in the style named needs no remark
_LISTED = 3  # replies of each kind: the likeliest, and those that score
_RESULTS = {"value": 0, "win": 0, "skunk": 1, "skunked": 2}  # places in `Prospects.results`


class ByReply(NamedTuple):
    """One reply by the opponent: its chance after each of two cards, and each card's result.

    A result is `value`, or with a score `win`, or the chance of a skunk if that decides. It is None
    if the opponent never makes that reply.
    """

    reply: str
    best_chance: float
    best: float | None
    other_chance: float
    other: float | None


@dataclass(frozen=True, repr=False)
class CardComparison(Document):
    best: Advice
    other: Advice  # the one asked about, or if that is best the next
    replies: list[ByReply]
    blocks: Sequence[Block] = field(compare=False)


def why_best_card(ranked: RankedCards) -> list[str]:
    """Returns explanations for the player of why the best card beats the next best, and why it
    beats each other card that would score more at once."""
    places, points = _one_of_each_rank(ranked), list(map(ranked.turn.points_for, ranked.ranks))
    worse = [at for at in places if ranked.advice[at].card not in ranked.tied_for_best]
    rivals = worse[:1] + [at for at in worse[1:] if points[at] > points[0]]
    alike = "No other card is any better or worse." if places[1:] else "No other fits."
    return [_why_not(ranked, at) for at in rivals] or [alike]


def card_explanation_blocks(ranked: RankedCards) -> list[Block]:
    rows, replies = [], list[list[object]]()
    for at in _one_of_each_rank(ranked):
        card, rank, own = ranked.advice[at], ranked.ranks[at], ranked.advice[at].own or 0
        now = [card.card, ranked.turn.count + PIPS[rank], ranked.turn.points_for(rank)]
        rows.append([*now, f"{own:.2f}", f"{gap(own, card.value):z.2f}"])
        replies += _reply_rows(ranked, at)
    blocks: list[Block] = [Remarks(f"Why {ranked.advice[0].card}", why_best_card(ranked))]
    blocks.append(Table(["card", "count", "scores now", "from here you peg", "they peg"], rows))
    header = ["after", "they lay", "chance", "for", "you answer", "for", ""]
    return [*blocks, Table(header, replies, left=(0, 1, 4, 6))] if replies else blocks


def compare_cards(ranked: RankedCards, card: Cards) -> CardComparison:
    """Compares the best card with `card` after each reply by the opponent, for `peg --compare`. If
    `card` is the best, it is compared with the next best."""
    others = _one_of_each_rank(ranked)[1:]
    at = _place_of(ranked, card)
    at = at if ranked.ranks[at] != ranked.ranks[0] else min(others, default=0)
    best, other, board, figure = ranked.advice[0], ranked.advice[at], situation_of(ranked), "value"
    if board:
        figure, play = figure_at_issue([best, other], "win"), board.skunk_play(best, other)
        if play and play.decides:
            figure = "skunk" if play.to_give else "skunked"

    def after(place: int, reply: str) -> tuple[float, float | None]:
        chances = {one.card: one.chance for one in ranked.advice[place].replies or ()}
        results = ranked.prospects[place].results.get(reply)
        return chances.get(reply, 0), results[_RESULTS[figure]] if results else None

    replies = [ByReply(reply, *after(0, reply), *after(at, reply)) for reply in (*RANKS, "go")]
    replies = [row for row in replies if row.best_chance or row.other_chance]
    heading = f"{best.card} against {other.card}"
    if other.card in ranked.tied_for_best:
        tie = Remarks(heading, ["Neither is any better or worse."])
        return CardComparison(best, other, replies, [tie])

    def cells(chance: float, result: float | None) -> list[str]:
        if result is None or chance < RARE_REPLY / 2:
            return ["-", "-"]
        return [percent(chance, 0), percent(result, 0) if board else f"{result:+z.2f}"]

    likely = [row for row in replies if max(row.best_chance, row.other_chance) >= RARE_REPLY]
    gains = {
        row.reply: ((row.best or 0) - (row.other or 0)) * (-1 if figure == "skunked" else 1)
        for row in likely
        if min(row.best_chance, row.other_chance) >= RARE_REPLY
    }
    when = "if they reply", "on any reply that is likely after both"
    remarks = [
        _why_not(ranked, at),
        *where_better(best.card, other.card, gains, bool(board), *when),
    ]
    measure = "you win" if figure == "win" else figure
    header = ["they lay", f"after {best.card}", measure, f"after {other.card}", measure]
    rows = [[row.reply, *cells(*row[1:3]), *cells(*row[3:])] for row in likely]
    blocks: list[Block] = [Remarks(heading, remarks), *([Table(header, rows)] if rows else [])]
    return CardComparison(best, other, replies, blocks)


def reading_blocks(beliefs: Beliefs) -> list[Block]:
    """Returns a table and remarks on the chance that the opponent holds each rank: as inferred from
    their play, and from the unseen cards alone. The list is empty if they hold no cards."""
    believed, plain = holds = beliefs.holds()
    if not any(believed):
        return []
    cells = [[percent(chance, 0).rstrip("%") for chance in each] for each in holds]
    rows = [["by their play", *cells[0]], ["by the cards", *cells[1]]]
    change = {rank: now - was for rank, now, was in zip(RANKS, believed, plain, strict=True)}
    found = {
        "Their throw and their play so far make it likelier that they hold": [
            rank for rank in RANKS if change[rank] >= _TELLING
        ],
        "They are less likely than the cards alone would say to hold": [
            rank for rank in RANKS if change[rank] <= -_TELLING
        ],
        "They cannot hold": [rank for rank, now in zip(RANKS, believed, strict=True) if not now],
    }
    remarks = [f"{opening} {one_of(ranks)}." for opening, ranks in found.items() if ranks]
    remarks += _how_they_play(beliefs)
    return [Table(["they hold (%)", *RANKS], rows), *([" ".join(remarks)] if remarks else [])]


def styles_text(chances: Mapping[str, float]) -> str:
    """Words the chance that the opponent plays in each style, as "book (70%) or casual (30%)"."""
    names = sorted(chances, key=lambda name: -chances[name])
    shares = zip(names, percents_of([chances[name] for name in names]), strict=True)
    return one_of([f"{name} ({share})" for name, share in shares if share not in ("0%", "<1%")])


def _why_not(ranked: RankedCards, at: int) -> str:
    opening = f"Lay {ranked.advice[0].card} rather than {ranked.advice[at].card}"
    return card_reason(ranked, 0, at).told(opening)


def _one_of_each_rank(ranked: RankedCards) -> list[int]:
    """Returns the index in `ranked.advice` of one card of each rank, best first. Suits do not
    matter in the play, so an explanation needs no more."""
    return [ranked.ranks.index(rank) for rank in dict.fromkeys(ranked.ranks)]


def _place_of(ranked: RankedCards, card: Cards) -> int:
    """Returns the index in `ranked.advice` of the card that the user asks to compare, which may be
    named by its rank alone. Raises CardError if that card cannot be laid."""
    named, names = read_cards(card), [advice.card for advice in ranked.advice]
    for at, name in enumerate(names if len(named) == 1 else ()):
        if name.startswith(card_name(named[0])) or card_name(named[0]).startswith(name):
            return at
    raise CardError(f"Compare one of the cards that you may lay: {' '.join(names)}.")


def _reply_rows(ranked: RankedCards, at: int) -> Iterator[list[object]]:
    """Yields the `peg --explain` table's rows for the card `ranked.advice[at]`: the opponent's
    likeliest and most dangerous replies to it, each with my answer."""
    card, board = ranked.advice[at], situation_of(ranked)
    replies = [reply for reply in card.replies or () if reply.chance >= RARE_REPLY / 2]
    dangers = sorted(replies, key=lambda reply: -reply.chance * reply.points)[:_LISTED]
    shown = dict.fromkeys([*replies[:_LISTED], *(reply for reply in dangers if reply.points)])

    def warning(reply: TheirReply) -> str:
        if board and reply.points >= board.needs[1]:
            return "they are out"
        results, stakes = ranked.prospects[at].results[reply.card], PLAYED_FOR[ranked.by]
        now = card.win or 0, card.skunk or 0, card.skunked or 0
        sets_back = not board or stakes.worth(*results) < stakes.worth(*now)
        return "danger" if reply.points > reply.answer_points and sets_back else ""

    for row, reply in enumerate(shown):
        theirs = [reply.card, percent(reply.chance, 0), reply.points or ""]
        mine = [reply.answer or "", reply.answer_points or ""]
        yield ["" if row else card.card, *theirs, *mine, warning(reply)]


def _how_they_play(beliefs: Beliefs) -> list[str]:
    """Returns a sentence on the opponent's likely style of play, judged by the cards they have
    laid. The list is empty if they have laid none, or play in the style that the user named."""
    styles, weights = beliefs.styles(), beliefs.opponent.mixture.weights
    as_named = len(weights) == 1 and sum(map(styles.__getitem__, weights)) > _AS_NAMED
    if as_named or beliefs.cards == len(beliefs.turn.keep):
        return []
    if "expert" in weights and not beliefs.is_endgame:  # until then a champion lays alike
        styles["expert"] += styles.pop("champion")
    return [f"They seem to be playing as {styles_text(styles)}."]
