"""How a player throws: a chance for each discard from each rank set."""

from typing import NamedTuple

import numpy as np

from cribstats.combinatorics import FULL_PACK, set_count, split_sets, ways
from cribstats.rules import Rules

WHOLE = 1 << 14  # the shares of one dealt set add up to exactly this


class ThrowPolicy(NamedTuple):
    """One entry for each discard that is ever made, in order of the set dealt."""

    deal: np.ndarray
    keep: np.ndarray
    throw: np.ndarray
    share: np.ndarray
    flush_rate: np.ndarray  # [kept set]: how often it is a flush, since players seek them


class Throws(NamedTuple):
    """[dealt set, discard], averaged over the suits that the set can have."""

    chances: np.ndarray
    flushes: np.ndarray  # the part of that chance in which the keep is a flush

    def toward(self, other: "Throws", step: float) -> "Throws":
        return Throws(*(old + step * (new - old) for old, new in zip(self, other, strict=True)))

    def policy(self, rules: Rules) -> ThrowPolicy:
        keeps = split_sets(rules.dealt, rules.thrown)[1].ravel()
        deals = ways(rules.dealt, FULL_PACK)[:, None]
        kept, flushes = (
            np.bincount(keeps, (part * deals).ravel(), set_count(rules.kept)) for part in self
        )
        return pack_throws(self.chances, flushes / np.maximum(kept, 1e-9), rules)


def pack_throws(chances: np.ndarray, flush_rate: np.ndarray, rules: Rules) -> ThrowPolicy:
    """From `chances[dealt set, discard]`. Discards that differ only in suit become one entry."""
    throws, keeps = split_sets(rules.dealt, rules.thrown)
    first_alike = (throws[:, :, None] == throws[:, None, :]).argmax(axis=2)
    merged = np.zeros_like(chances)
    np.add.at(merged, (np.arange(len(chances))[:, None], first_alike), chances)
    dealt = np.flatnonzero(merged.any(axis=1))
    merged[merged < 1e-3] = 0  # what is left of early rounds, and would slow every analysis
    merged[dealt] /= merged[dealt].sum(axis=1, keepdims=True)
    shares = np.rint(merged * WHOLE).astype(np.int32)
    shares[dealt, shares[dealt].argmax(axis=1)] += WHOLE - shares[dealt].sum(axis=1)
    deal, discard = np.nonzero(shares)
    return ThrowPolicy(
        deal.astype(np.uint16),
        keeps[deal, discard].astype(np.uint16),
        throws[deal, discard].astype(np.uint8),
        shares[deal, discard].astype(np.uint16),
        flush_rate.astype(np.float32),
    )


def throw_chances(policy: ThrowPolicy, rules: Rules) -> np.ndarray:
    """[dealt set, set thrown]."""
    chances = np.zeros((set_count(rules.dealt), set_count(rules.thrown)))
    chances[policy.deal, policy.throw] = policy.share / WHOLE
    return chances
