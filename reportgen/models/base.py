"""What every model of y can do. All that a report says of a model is written against this alone."""

from typing import Protocol

from reportgen.models.design import Design
from reportgen.models.sample import Sample
from reportgen.results.estimates import Variable
from reportgen.stats.arrays import Vector
from reportgen.stats.estimates import LinearMap
from reportgen.stats.inference import Inference
from reportgen.stats.sorted_sample import SortedSample


class Model(Protocol):
    """`along` names a predictor, and `at` gives its values on the model's scale. The others keep the sample's mix."""

    @property
    def sample(self) -> Sample: ...
    @property
    def y(self) -> Variable: ...
    @property
    def design(self) -> Design: ...
    @property
    def dropped(self) -> list[int]:
        """The design's columns that the others already determine."""

    @property
    def inference(self) -> Inference:
        """Its `estimate` turns any `LinearMap` of this model into `Estimates`."""

    def predict(self, along: str, at: Vector) -> LinearMap: ...
    def slope(self, along: str, at: Vector) -> LinearMap: ...
    def evaluate(self, along: str, at: Vector, *, slope: bool = False) -> Vector:
        """The `value` of `predict` or `slope` alone, at any number of points."""

    def partial(self, along: str) -> SortedSample:
        """The rows as this predictor sees them: its curve plus their residuals."""

    def may_turn(self, along: str) -> bool:
        """Whether this predictor's slope can change sign."""

    def is_straight(self, along: str) -> bool:
        """Whether this predictor has one slope by construction."""
