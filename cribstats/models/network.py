"""A small neural network that scores each option of a decision, and the names of its inputs.

A model file records those names, and is not used if they differ: a network given its inputs in
another order returns wrong chances and no error. Raise `version` when an input's meaning changes.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

_ROWS_AT_ONCE = 1024  # few enough for a layer to stay in the processor's cache


class Inputs(NamedTuple):
    """A batch of decisions for a network. Each one's options are in consecutive rows."""

    situations: np.ndarray  # [decision, feature]: what its options have in common
    options: np.ndarray  # [row, feature]
    decision: np.ndarray  # [row]: whose option it is


class Network(NamedTuple):
    """Two hidden layers of rectified units. A situation's last feature is always 1, and is
    the first layer's bias."""

    from_situation: np.ndarray  # [feature, first layer]
    from_option: np.ndarray  # [feature, first layer]
    middle: np.ndarray  # [first layer, second layer]
    middle_bias: np.ndarray
    out: np.ndarray  # [second layer], or [second layer, output] for several numbers

    def __call__(self, inputs: Inputs) -> np.ndarray:
        """Runs the network on a batch of decisions, and returns its output for each option, as
        [row] or [row, output]."""
        shared = inputs.situations @ self.from_situation
        numbers = np.empty((len(inputs.options), *self.out.shape[1:]), shared.dtype)
        for start in range(0, len(numbers), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            _, second = self.layers(shared, inputs.options[rows], inputs.decision[rows])
            numbers[rows] = second @ self.out
        return numbers

    def layers(
        self, shared: np.ndarray, options: np.ndarray, decision: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the activations of both hidden layers, for the forward pass and for training.
        `shared` is `situations @ from_situation`, computed once for all of a decision's options."""
        first = options @ self.from_option
        first += shared.take(decision, axis=0)
        np.maximum(first, 0, out=first)
        second = first @ self.middle
        second += self.middle_bias
        return first, np.maximum(second, 0, out=second)


def log_odds_of(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(chances / (1 - chances)))


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """Returns the chances that have these log odds."""
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))


def softmax(values: np.ndarray) -> np.ndarray:
    """Returns chances along the last axis, in proportion to the exponential of each value."""
    # The floor spares the processor numbers so small that they are slow.
    weights = np.exp(np.maximum(values - values.max(axis=-1, keepdims=True), -30))
    weights *= values > -np.inf
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def draw_from(chances: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Samples one option from each row of `chances`, and returns its index. `draws` has a uniform
    random number for each row, from 0 up to 1, so that callers can reuse the same luck."""
    rising = chances.cumsum(axis=-1)
    return np.asarray((rising <= draws[..., None] * rising[..., -1:] * (1 - 1e-6)).sum(axis=-1))


Named = Mapping[str, np.ndarray]  # each input is [row] or [row, column]


class InputNames(NamedTuple):
    """The space-separated names of one network's inputs, in the order that it takes them."""

    version: int
    situation: str
    option: str

    def joined(
        self, situation: Named, option: Named, decision: np.ndarray, dtype: DTypeLike
    ) -> Inputs:
        """Returns a network's inputs, made by stacking the named arrays as columns in the order
        that it was trained on. `decision` says which situation each row of options belongs to."""

        def columns(inputs: Named, names: str) -> np.ndarray:
            parts = [inputs[name] for name in names.split()]
            wide = [part if part.ndim > 1 else part[:, None] for part in parts]
            return np.concatenate(wide, axis=1, dtype=dtype)

        return Inputs(columns(situation, self.situation), columns(option, self.option), decision)

    def record(self) -> np.ndarray:
        """Returns the version and names of the inputs, as text in an array of bytes. A model file
        stores it, so that a network trained on other inputs is noticed on loading."""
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
# By the names that they have in a model file.
NETWORK_INPUTS = {"throws.inputs": THROW_INPUTS, "cards.inputs": CARD_INPUTS}
