"""The other players, as the analysis knows them: how they throw, and how they peg."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from cribstats.errors import ModelError
from cribstats.models.board import Board
from cribstats.models.champion import Champion, Ranges
from cribstats.models.play import PlayPolicy
from cribstats.models.races import KeepRaces
from cribstats.rules import TWO_SEATS, Role, Rules
from cribstats.scoring.combinatorics import FULL_PACK, set_count, split_sets, ways

WHOLE = 1 << 14  # the shares of one dealt set add up to exactly this


class ThrowPolicy(NamedTuple):
    """How a player throws, as a sparse table with an entry for each throw that is ever made from
    each rank set dealt. Entries are in order of `deal`, and an entry's chance is `share / WHOLE`.
    """

    deal: np.ndarray
    keep: np.ndarray
    throw: np.ndarray
    share: np.ndarray
    flush_rate: np.ndarray  # [kept set]: how often it is a flush, since players seek them


class Throws(NamedTuple):
    """A throw policy as dense [dealt set, discard] tables, averaged over each set's suits."""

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
    """Returns `chances[dealt set, discard]` as the sparse policy that an opponent holds. Throws of
    the same ranks are merged, and those made less than once in a thousand are dropped."""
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
    """Returns a player's stored throws as a full table of the chance of [ranks dealt, ranks
    thrown]. The crib's tables are made from it, and sampled rivals throw by it."""
    chances = np.zeros((set_count(rules.dealt), set_count(rules.thrown)))
    chances[policy.deal, policy.throw] = policy.share / WHOLE
    return chances


PEGGING_UNIT = 1 / 1024
# A built-in player never slips. But a person who is called by its name may, and whatever they lay
# must still leave something to believe.
LEAST_SLIPS = 0.005


class Mixture(NamedTuple):
    """How an opponent pegs in a two-player game: in one of some styles, for a whole deal."""

    name: str
    weights: Mapping[str, float]  # by style: its chance before any card is seen
    slips: float  # how often a card, the throw or the whole deal is at random. It is never 0
    fit: str = ""  # for a player of the user's own: how well this describes it, in a sentence

    @classmethod
    def of_one(cls, style: str) -> "Mixture":
        return cls(style, {style: 1}, LEAST_SLIPS)


# The weights add up to 1, and were chosen with `make accuracy ONLY=mixtures`. A change outdates the
# docs' figures, the published data and the shipped opening books. `tests/api/test_book.py` then
# fails until `rebuild_opening_book`, in `solver/rebuild.py`, has made those again.
STRANGER = Mixture("stranger", {"casual": 0.2, "book": 0.2, "expert": 0.3, "champion": 0.3}, 0.05)


class MatchUp(NamedTuple):
    """How a two-player game goes against one opponent, while I follow the advice."""

    races: KeepRaces
    boards: Callable[[], Mapping[Role, Board]]  # by my role. They are needed only with a score


class LargeModels(Protocol):
    """Where an opponent finds the models that are too slow to load before they are needed."""

    def play_policy(self, rules: Rules) -> PlayPolicy: ...

    def board(self, rules: Rules) -> Board: ...

    def champion(self, rules: Rules) -> Champion: ...

    def ranges(self, rules: Rules) -> Ranges: ...

    def races(self, name: str, rules: Rules) -> KeepRaces: ...

    def opponent(self, name: str, rules: Rules, scored: bool = True) -> "Opponent": ...

    def opening_book(self, opponent: "Opponent") -> dict[str, np.ndarray] | None: ...


@dataclass(frozen=True, eq=False, repr=False)
class Opponent:
    """All that the analysis asks about an opponent. No analysis depends on the name.

    `dataclasses.replace` makes a new one from an old, with other throws, say.
    """

    name: str
    rules: Rules
    throws: Mapping[Role, ThrowPolicy] = field(default_factory=dict)  # empty: at random
    # In units of PEGGING_UNIT: my net pegging for [my role, my keep]. For an expert in a two-player
    # game it is finer: the dealer's net pegging for [pone's keep, dealer's keep].
    pegging: np.ndarray = field(default_factory=lambda: np.zeros(0))
    habit: str = ""  # finishes the sentence "Opponent: name, who ..."
    source: LargeModels | None = None
    # If so, `throws` and `pegging` serve only for points, and chances of winning allow for it.
    plays_to_score: bool = False
    sampling: str = ""  # how its throws were sampled, in a sentence or two, if they were
    mixture: Mixture = field(default_factory=lambda: Mixture.of_one("expert"))
    match_up: MatchUp | None = None  # None if they peg as an expert, and are my equal later on

    @property
    def pegs_by_pairs(self) -> bool:
        """Returns whether the `pegging` table is indexed by both players' keeps, as it is for a
        two-player expert, rather than by my role and keep."""
        return len(self.pegging) > len(self.rules.roles)

    @property
    def crib_basis(self) -> str:
        """Returns the label that the output gives to crib values against this opponent: "exact" if
        it throws at random, "sampled" if its throws were sampled, and otherwise "modelled"."""
        return "sampled" if self.sampling else "modelled" if self.throws else "exact"

    @property
    def play_policy(self) -> PlayPolicy:
        return self._large_models().play_policy(self.rules)

    @property
    def races(self) -> KeepRaces:
        if self.match_up:
            return self.match_up.races
        return self._large_models().races("expert", self.rules)

    @property
    def board(self) -> Board:
        """Returns the chances of winning and of skunks before a deal, at every score, between two
        champions if this opponent plays to the score, or else between two experts."""
        champion = self.champion
        return champion.board if champion else self._large_models().board(self.rules)

    def board_as(self, role: Role) -> Board:
        """Returns the chances of winning and of skunks against this opponent at every score, before
        a deal in which I have that role."""
        return self.match_up.boards()[role] if self.match_up else self.board

    def board_after(self, role: Role) -> np.ndarray:
        """Returns the chances of winning and of skunks at each score on which a deal may end, if I
        had that role in it. They are [pone's score, dealer's score, result], in that deal's
        roles."""
        return self.board_as(self.rules.others(role)[0]).onward

    @property
    def champion(self) -> Champion | None:
        return self._large_models().champion(self.rules) if self.plays_to_score else None

    @property
    def ranges(self) -> Ranges:
        """Returns how often the champion holds each keep at endgame scores, for guessing its hand
        in the play."""
        return self._large_models().ranges(self.rules)

    def built_in(self, name: str, scored: bool) -> "Opponent":
        """Returns the built-in opponent of this name, for the same rules and from the same library
        as this one. `scored` says whether the game's score is known."""
        return self._large_models().opponent(name, self.rules, scored)

    def opening_book(self) -> dict[str, np.ndarray] | None:
        """Returns the precomputed values of every lead and first reply against this opponent, which
        save a search, or None if there are none."""
        return self._large_models().opening_book(self)

    def _large_models(self) -> LargeModels:
        if self.source is None:
            raise ModelError(f"The opponent {self.name} has throws, but no play and no board.")
        return self.source


def matched_with(opponent: Opponent, match_up: MatchUp) -> Opponent:
    """Returns a copy of the opponent with its own tables of how each keep pegs against it and of my
    chances at every score. Without them, the analysis would use an expert's."""
    by_role = match_up.races.pegging[[TWO_SEATS.index(role) for role in opponent.rules.roles]]
    return replace(opponent, pegging=pegging_units(by_role), match_up=match_up)


def pegging_units(points: np.ndarray) -> np.ndarray:
    units: np.ndarray = np.rint(points / PEGGING_UNIT).astype(np.int16)
    return units
