"""A small perceptron, trained by Levenberg–Marquardt with its weight decay set by the evidence."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from algorithms.progress import SILENT, Progress

Activation: TypeAlias = Literal["tanh", "sigmoid", "linear"]
# Passes over the rows run in single precision, which halves their time; the steps are solved in double.
_Singles: TypeAlias = NDArray[np.float32]

MOST_EPOCHS = 60
# Decay is fixed at first: estimated from random weights, it would shrink them all to nothing.
_WARM_UP = 2
# Training ends when two epochs running each change the error by less than this share.
_TOLERANCE = 2e-3


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron, with an activation for each hidden layer."""

    activations: tuple[Activation, ...]
    # Each (units, inputs + 1), with the bias last. The last layer is the single linear output.
    layers: tuple[Floats, ...]

    def predict(self, inputs: Floats) -> Floats:
        """From `inputs` (rows, inputs) to the output (rows,)."""
        signal = inputs.T
        for activation, layer in zip((*self.activations, "linear"), self.layers, strict=True):
            signal = layer[:, :-1] @ signal + layer[:, -1:]
            _activate(signal, activation)
        return signal.ravel()


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """A trained network, with `decays` (layers,) and `errors` (epochs + 1,)."""

    network: Network
    # Each layer's weight penalty, in units of the noise variance.
    decays: Floats
    # The network and its mean squared error at the start and after each epoch.
    history: tuple[Network, ...]
    errors: Floats


def random_network(
    activations: tuple[Activation, ...], inputs: int, width: int, random: np.random.Generator
) -> Network:
    """Returns an untrained network with `inputs` inputs, and `width` units in each hidden layer."""
    sizes = [inputs, *[width] * len(activations), 1]
    layers = [
        random.normal(0, 0.5 / np.sqrt(before), (units, before + 1)) for before, units in pairwise(sizes)
    ]
    for index, activation in enumerate(activations):
        # A sigmoid is a quarter as steep as tanh and centred on a half: scale its weights to match.
        if activation == "sigmoid":
            layers[index] *= 2
            layers[index + 1][:, -1] -= layers[index + 1][:, :-1].sum(axis=1)
            layers[index + 1][:, :-1] *= 2
    return Network(activations, tuple(layers))


def train(
    start: Network,
    inputs: Floats,
    target: Floats,
    progress: Progress = SILENT,
    *,
    decays: Floats | None = None,
) -> TrainingRun:
    """Fits `target` (rows,), of about unit variance, on `inputs` (rows, inputs), from the weights `start`.

    `decays` (layers,) continue an earlier training. Returns the network with its learning curve.
    """
    rows, passes = len(target), _Passes(start, inputs, target)
    weights = np.concatenate([layer.ravel() for layer in start.layers])
    layer_of = np.repeat(np.arange(len(start.layers)), [layer.size for layer in start.layers])
    warm_up, stalled = (_WARM_UP, 0) if decays is None else (0, 1)
    decays = np.ones(len(start.layers)) if decays is None else decays
    damping, errors, history = 0.01 * rows, [passes.error(weights)], [start]
    for epoch in range(MOST_EPOCHS):
        progress(epoch / MOST_EPOCHS)
        hessian, descent = passes.normal_equations()
        if epoch >= warm_up:
            # MacKay's update, from the number of weights in each layer that the data determine.
            variances = np.linalg.inv(hessian + np.diag(decays[layer_of])).diagonal()
            determined = np.bincount(layer_of, 1 - decays[layer_of] * variances)
            noise = errors[-1] / max(rows - determined.sum(), 1.0)
            wanted = noise * determined / (np.bincount(layer_of, weights**2) + 1e-12)
            decays = np.clip(np.clip(wanted, decays / 4, decays * 4), 1e-6 * rows, 1e3 * rows)
        decay = decays[layer_of]
        cost = errors[-1] + decay @ weights**2
        descent -= decay * weights
        for _ in range(8):
            trial = weights + np.linalg.solve(hessian + np.diag(decay + damping), descent)
            error = passes.error(trial)
            if error + decay @ trial**2 < cost:
                break
            damping *= 6
        else:
            break
        stalled = stalled + 1 if abs(errors[-1] - error) < _TOLERANCE * cost and epoch >= warm_up else 0
        weights, damping = trial, damping / 3
        errors.append(error)
        history.append(Network(start.activations, passes.split(weights)))
        if stalled == 2:
            break
    return TrainingRun(history[-1], decays, tuple(history), np.array(errors) / rows)


def _activate(signal: Floats | _Singles, activation: str) -> None:
    """By way of exp, which is twice as quick as tanh. Where it overflows, the result is still right."""
    if activation == "linear":
        return
    stretch = 2 if activation == "tanh" else 1
    signal *= -stretch
    with np.errstate(over="ignore"):
        np.exp(signal, out=signal)
    signal += 1
    np.divide(stretch, signal, out=signal)
    if activation == "tanh":
        signal -= 1


class _Passes:
    """Forward and backward passes over fixed rows, in buffers that hold a unit to a line."""

    def __init__(self, network: Network, inputs: Floats, target: Floats) -> None:
        self.activations = network.activations
        self.shapes = [layer.shape for layer in network.layers]
        ends = np.cumsum([layer.size for layer in network.layers]).tolist()
        self.parts = [slice(*pair) for pair in pairwise([0, *ends])]
        self.target = target.astype(np.float32)
        # What enters each layer, above a line of ones for its bias.
        self.signals = [np.ones((shape[1], len(target)), np.float32) for shape in self.shapes]
        self.signals[0][:-1] = inputs.T
        # The Jacobian with the residuals beneath it, so that one product gives J′J and J′e.
        self.stack = np.empty((ends[-1] + 1, len(target)), np.float32)
        self.layers: list[_Singles] = []

    def split(self, weights: Floats) -> tuple[Floats, ...]:
        return tuple(
            weights[part].reshape(shape) for part, shape in zip(self.parts, self.shapes, strict=True)
        )

    def error(self, weights: Floats) -> float:
        """The sum of squared errors. It leaves the signals ready for `normal_equations`."""
        self.layers = [layer.astype(np.float32) for layer in self.split(weights)]
        for index, activation in enumerate(self.activations):
            units = self.signals[index + 1][:-1]
            np.matmul(self.layers[index], self.signals[index], out=units)
            _activate(units, activation)
        residuals = np.subtract(self.target, self.layers[-1][0] @ self.signals[-1], out=self.stack[-1])
        return float(residuals @ residuals)

    def normal_equations(self) -> tuple[Floats, Floats]:
        self.stack[self.parts[-1]] = self.signals[-1]
        slopes = self.layers[-1][:, :-1].T
        for index in reversed(range(len(self.activations))):
            units = self.signals[index + 1][:-1]
            if self.activations[index] == "tanh":
                slopes = slopes * (1 - units * units)
            elif self.activations[index] == "sigmoid":
                slopes = slopes * (units - units * units)
            block = self.stack[self.parts[index]].reshape(*self.shapes[index], -1)
            np.multiply(slopes[:, None, :], self.signals[index], out=block)
            if index:
                slopes = self.layers[index][:, :-1].T @ slopes
        product = (self.stack @ self.stack.T).astype(np.float64)
        return product[:-1, :-1], product[-1, :-1]
