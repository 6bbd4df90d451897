"""Pegging by looking one reply ahead, for any number of players.

This file keeps to the Python that numba can compile, so that the keep values of the three-
and four-player games are sampled with the very policy that the players use.
"""

from collections.abc import Sequence

from cribstats.cards import PIPS, Rank
from cribstats.rules import MAX_COUNT
from cribstats.scoring.play import play_points, playable_ranks


def card_worth(
    pile: list[Rank], size: int, count: int, rank: Rank,
    unseen: Sequence[int], live: Sequence[int], seat: int, sides: int,
) -> float:  # fmt: skip
    """The card's points, less the next player's likely best reply, plus the chance of a go.

    `pile` needs one spare place after its first `size` cards. `live[seat]` is the cards that
    each player holds, or 0 once that player has said go.
    """
    count += PIPS[rank]
    worth = float(play_points(pile, size, rank, count))
    if count == MAX_COUNT:
        return worth
    pile[size] = rank
    pack = fitting = replies = best = 0
    for reply in range(13):
        pack += unseen[reply]
        if reply < playable_ranks(count) and unseen[reply]:
            points = play_points(pile, size + 1, reply, count + PIPS[reply])
            fitting += unseen[reply]
            replies |= points << 4 * reply  # four bits a rank
            best = max(best, points)

    others, next_cards, stake = 0, 0, 0.0
    for step in range(len(live) - 1, 0, -1):
        cards = live[(seat + step) % len(live)]
        others += cards
        if cards:
            next_cards, stake = cards, 1.0 if step % sides == 0 else -1 / (sides - 1)
    for least in range(1, best + 1):
        scoring = 0
        for reply in range(13):
            scoring += unseen[reply] * (replies >> 4 * reply & 15 >= least)
        worth += stake * (1 - misses_all(pack, scoring, next_cards))
    return worth + misses_all(pack, fitting, others)


def misses_all(pack: int, wanted: int, drawn: int) -> float:
    """The chance that `drawn` cards from the pack include none of the wanted ones."""
    chance = 1.0
    for taken in range(drawn):
        chance *= max(pack - wanted - taken, 0) / (pack - taken)
    return chance


def look_ahead(
    pile: list[Rank], size: int, count: int, held: Sequence[int],
    unseen: Sequence[int], live: Sequence[int], seat: int, sides: int,
) -> Rank:  # fmt: skip
    """The best rank among `held[rank]` cards, or -1 if none fits. A tie goes to the higher."""
    choice, most = -1, -99.0
    for rank in range(playable_ranks(count)):
        if held[rank]:
            worth = card_worth(pile, size, count, rank, unseen, live, seat, sides)
            if worth >= most - 1e-9:
                choice, most = rank, worth
    return choice
