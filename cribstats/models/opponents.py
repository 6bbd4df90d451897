"""The other players, as the analysis knows them: how they throw, and what keeps peg."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from cribstats.errors import InputError, one_of, quoted
from cribstats.models.store import load_model, model_folder, model_path, save_model
from cribstats.models.throw_policy import ThrowPolicy
from cribstats.rules import OPPONENTS, Rules

PEGGING_UNIT = 1 / 1024


@dataclass(frozen=True, eq=False, repr=False)
class Opponent:
    """`throws` has a policy for each role, or none for a player who throws at random.

    `pegging` is in units of PEGGING_UNIT. With two players it is the dealer's net pegging for
    [pone's keep, dealer's keep]; with more, the net pegging of [role, own keep].
    """

    name: str
    rules: Rules
    throws: Mapping[str, ThrowPolicy]
    pegging: np.ndarray


def opponent_for(name: str, rules: Rules) -> Opponent:
    if not isinstance(name, str) or name not in OPPONENTS:
        raise InputError(f"Unknown opponent {quoted(name)}: choose {one_of(list(OPPONENTS))}.")
    return _cached_opponent(name, rules, model_folder())


def load_opponent(name: str, rules: Rules, folder: Path) -> Opponent:
    throws = {}
    if name != "random":
        arrays = load_model(model_path(folder, f"{rules.name}-{name}"))
        for role in rules.roles:
            throws[role] = ThrowPolicy(*(arrays[f"{role}.{part}"] for part in ThrowPolicy._fields))
    pegging = load_model(model_path(folder, f"{rules.name}-pegging"))
    return Opponent(name, rules, throws, pegging["pairs" if rules.players == 2 else name])


_cached_opponent = cache(load_opponent)


def save_opponents(opponents: list[Opponent], folder: Path) -> None:
    """Saves all four opponents of one variant."""
    rules = opponents[0].rules
    pegging = {}
    for opponent in opponents:
        arrays = {
            f"{role}.{part}": array
            for role, policy in opponent.throws.items()
            for part, array in policy._asdict().items()
        }
        if arrays:
            save_model(model_path(folder, f"{rules.name}-{opponent.name}"), arrays)
        pegging["pairs" if rules.players == 2 else opponent.name] = opponent.pegging
    save_model(model_path(folder, f"{rules.name}-pegging"), pegging)


def pegging_units(points: np.ndarray) -> np.ndarray:
    units: np.ndarray = np.rint(points / PEGGING_UNIT).astype(np.int16)
    return units
