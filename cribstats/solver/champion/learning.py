"""Fits a network to results, by gradient descent with Adam."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cribstats.models.network import Inputs, Network

_MOMENTUM, _SCALE_MEMORY = 0.9, 0.995
_DECAY = 0.01  # of the weights, at a rate of 1


class Examples(NamedTuple):
    """A batch of decisions for a network to learn from, with a row for each option."""

    inputs: Inputs
    about: np.ndarray  # [row, anything]: what the loss needs to know, such as how it turned out

    def as_type(self, precision: type[np.floating]) -> "Examples":
        """Returns a copy in another float type. Examples are held in half precision to save memory,
        and turned back for training."""
        situations, options, decision = self.inputs
        inputs = Inputs(situations.astype(precision), options.astype(precision), decision)
        return Examples(inputs, self.about.astype(precision))

    def share(self, part: int, parts: int) -> "Examples":
        """Returns every `parts`th decision, starting at number `part`, as a minibatch."""
        situations, options, decision = self.inputs
        chosen = np.arange(part, len(situations), parts)
        starts, ends = decision.searchsorted([chosen, chosen + 1])
        sizes = ends - starts
        decision = np.arange(len(chosen)).repeat(sizes)
        rows_skipped = ends - sizes.cumsum()  # before each chosen decision
        rows = np.arange(len(decision)) + rows_skipped.take(decision)
        return Examples(Inputs(situations[chosen], options[rows], decision), self.about[rows])


def join_examples(parts: Sequence[Examples]) -> Examples:
    """Returns several batches of examples as one, with their decisions numbered afresh."""
    situations, options, decisions = zip(*(part.inputs for part in parts), strict=True)
    firsts = np.cumsum([0, *map(len, situations)])
    decision = np.concatenate([each + firsts[at] for at, each in enumerate(decisions)])
    inputs = Inputs(np.concatenate(situations), np.concatenate(options), decision)
    return Examples(inputs, np.concatenate([part.about for part in parts]))


class Learner:
    """Trains one network. `state` holds its weights, Adam's moments and the averaged weights.

    The average is what plays. It is steadier, so two strategies do not chase each other round.
    """

    def __init__(
        self, start: Network, loss_gradient: Callable[[Examples, np.ndarray], np.ndarray]
    ) -> None:
        """Prepares to train a copy of the network `start`. `loss_gradient` returns the derivative
        of the loss with respect to each of the network's outputs."""
        self._loss_gradient, self._shapes = loss_gradient, [part.shape for part in start]
        weights = np.concatenate([part.ravel() for part in start]).astype(np.float32)
        self.state = np.stack([weights, 0 * weights, 0 * weights + 1e-6, weights])

    @property
    def average(self) -> Network:
        """Returns a network with the running average of the weights in training. It is steadier
        than the latest weights, so it is the one that plays."""
        return self._network(self.state[3].copy())

    def learn(self, examples: Examples, steps: int, rate: float, memory: int) -> None:
        """Trains the network by one pass of Adam over the examples, in `steps` minibatches at the
        learning rate `rate`. The running average of the weights spans about `memory` steps."""
        weights, momentum, scale, average = self.state
        network = self._network(weights)
        for step in range(steps):
            share = examples.share(step, steps)
            parts = gradient(network, share.inputs, partial(self._loss_gradient, share))
            by_weight = np.concatenate([part.ravel() for part in parts])
            # The tiny terms keep the moments from numbers so small that they are slow.
            momentum += (1 - _MOMENTUM) * (by_weight + 1e-20 - momentum)
            scale += (1 - _SCALE_MEMORY) * (by_weight * by_weight + 1e-20 - scale)
            weights -= rate * (momentum / (np.sqrt(scale) + 1e-8) + _DECAY * weights)
            average += (weights - average) / memory

    def _network(self, weights: np.ndarray) -> Network:
        """Returns a network whose arrays are views of the flat array `weights`, so that the
        optimiser can update every layer at once."""
        ends = np.cumsum([np.prod(shape) for shape in self._shapes])
        parts = zip(np.split(weights, ends[:-1]), self._shapes, strict=True)
        return Network(*(part.reshape(shape) for part, shape in parts))


def untrained(inputs: Inputs, widths: tuple[int, ...], random: np.random.Generator) -> Network:
    """Returns a network with random weights to start training from. It takes inputs shaped like
    `inputs`, and its outputs are all near 0.

    `widths` has the two hidden layers' sizes, and then the number of outputs, if more than one.
    """
    situation, option = inputs.situations.shape[1], inputs.options.shape[1]
    first, second, *outputs = widths

    def weights(spread: float, *shape: int) -> np.ndarray:
        return (spread * random.standard_normal(shape)).astype(np.float32)

    return Network(
        weights(situation**-0.5, situation, first),
        weights(1.5 * option**-0.5, option, first),
        weights((2 / first) ** 0.5, first, second),
        weights(0, second),
        weights(0.01, second, *outputs),
    )


def gradient(
    network: Network, inputs: Inputs, loss_gradient: Callable[[np.ndarray], np.ndarray]
) -> Network:
    """Returns the gradient of the training loss by backpropagation, shaped like the network.

    `loss_gradient` maps the network's outputs to the loss's derivative with respect to each.
    """
    shared = inputs.situations @ network.from_situation
    first, second = network.layers(shared, inputs.options, inputs.decision)
    at_out = loss_gradient(second @ network.out).astype(second.dtype)
    at_second = at_out.reshape(len(second), -1) @ network.out.reshape(second.shape[1], -1).T
    at_second *= second > 0
    at_first = at_second @ network.middle.T
    at_first *= first > 0
    return Network(
        inputs.situations.take(inputs.decision, axis=0).T @ at_first,
        inputs.options.T @ at_first,
        first.T @ at_second,
        at_second.sum(axis=0),
        second.T @ at_out,
    )
