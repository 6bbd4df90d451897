"""The names of the networks' inputs, in the order that the networks take them.

A model file records these, and is not used if they differ: a network that is shown its inputs in
another order gives wrong chances and no error. Raise `version` when what an input means changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from cribstats.models.network import Inputs

Named = Mapping[str, np.ndarray]  # each input is [row] or [row, column]


class InputNames(NamedTuple):
    version: int
    situation: str
    option: str

    def joined(
        self, situation: Named, option: Named, decision: np.ndarray, dtype: DTypeLike
    ) -> Inputs:
        """The inputs side by side, in this order. `decision` is as in `Inputs`."""

        def columns(inputs: Named, names: str) -> np.ndarray:
            parts = [inputs[name] for name in names.split()]
            wide = [part if part.ndim > 1 else part[:, None] for part in parts]
            return np.concatenate(wide, axis=1, dtype=dtype)

        return Inputs(columns(situation, self.situation), columns(option, self.option), decision)

    def record(self) -> np.ndarray:
        """As a model file holds them: a line of text, in an array of bytes."""
        return np.frombuffer(
            f"{self.version} | {self.situation} | {self.option}".encode(), np.uint8
        )


THROW_INPUTS = InputNames(
    version=2,
    situation="needs_as_pone needs_as_dealer ranks_kept pairs_kept ranks_thrown pone_pegs "
    "dealer_pegs seat bias",
    option="starter short_by holes_from_solved log_odds endings nearest_solution",
)
CARD_INPUTS = InputNames(
    version=1,
    situation="own_laid their_laid unseen own_cards_down their_cards_down need their_need "
    "need_after_show their_need_after_show gains losses seat crib point_worth bias",
    option="rank count cards_left their_points my_answers expert_chance expert_ever passes points "
    "scores pegs_out gain scores_again replies replies_scoring replies_cost replies_fatal "
    "answers answer_points counter_points answers_pegging_out answers_counting_out",
)
NETWORK_INPUTS = {
    "throws.inputs": THROW_INPUTS,
    "cards.inputs": CARD_INPUTS,
}  # as a file names them
