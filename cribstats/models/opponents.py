"""The other players, as the analysis knows them: how they throw, and how they peg."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from cribstats.errors import ModelError
from cribstats.models.board import Board
from cribstats.models.champion import Champion
from cribstats.models.play_policy import PlayPolicy
from cribstats.models.throw_policy import ThrowPolicy
from cribstats.rules import Role, Rules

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


# Chosen with `make accuracy ONLY=mixtures`. The opening books must be solved again after a change.
STRANGER = Mixture("stranger", {"casual": 0.2, "book": 0.2, "expert": 0.3, "champion": 0.3}, 0.05)


class Unfitted(Protocol):
    """A player of the user's own, whose play is watched only when advice on a card needs it."""

    @property
    def mixture(self) -> Mixture: ...


class LargeModels(Protocol):
    """Where an opponent finds the models that are too slow to load before they are needed."""

    def play_policy(self, rules: Rules) -> PlayPolicy: ...

    def board(self, rules: Rules) -> Board: ...

    def champion(self, rules: Rules) -> Champion: ...

    def opponent(self, name: str, rules: Rules, scored: bool = True) -> "Opponent": ...

    def opening_book(self, opponent: "Opponent") -> dict[str, np.ndarray] | None: ...


@dataclass(frozen=True, eq=False, repr=False)
class Opponent:
    """All that the analysis asks about an opponent. Nothing depends on the name.

    `dataclasses.replace` makes a new one from an old, with other throws, say.
    """

    name: str
    rules: Rules
    throws: Mapping[Role, ThrowPolicy] = field(default_factory=dict)  # empty: at random
    # In units of PEGGING_UNIT. With two players, the dealer's net pegging for [pone's keep,
    # dealer's keep]; with more, the net pegging of [role, own keep].
    pegging: np.ndarray = field(default_factory=lambda: np.zeros(0))
    habit: str = ""  # finishes the sentence "Opponent: name, who ..."
    source: LargeModels | None = None
    # If so, `throws` and `pegging` serve only for points, and chances of winning allow for it.
    plays_to_score: bool = False
    sampling: str = ""  # how its throws were sampled, in a sentence or two, if they were
    lays: Mixture | Unfitted = field(default_factory=lambda: Mixture.of_one("expert"))

    @property
    def mixture(self) -> Mixture:
        return self.lays if isinstance(self.lays, Mixture) else self.lays.mixture

    @property
    def crib_basis(self) -> str:
        """A crib against random throws is a complete count. Any other rests on the model."""
        return "sampled" if self.sampling else "modelled" if self.throws else "exact"

    @property
    def play_policy(self) -> PlayPolicy:
        return self._large_models().play_policy(self.rules)

    @property
    def board(self) -> Board:
        champion = self.champion
        return champion.board if champion else self._large_models().board(self.rules)

    @property
    def champion(self) -> Champion | None:
        return self._large_models().champion(self.rules) if self.plays_to_score else None

    def built_in(self, name: str, scored: bool) -> "Opponent":
        """Another opponent in the same game, from the same models."""
        return self._large_models().opponent(name, self.rules, scored)

    def opening_book(self) -> dict[str, np.ndarray] | None:
        """The values of every lead and reply against this opponent, if they have been solved."""
        return self._large_models().opening_book(self)

    def _large_models(self) -> LargeModels:
        if self.source is None:
            raise ModelError(f"The opponent {self.name} has throws, but no play and no board.")
        return self.source


def pegging_units(points: np.ndarray) -> np.ndarray:
    units: np.ndarray = np.rint(points / PEGGING_UNIT).astype(np.int16)
    return units
