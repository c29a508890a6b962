"""The one switch between methods of inference, and the one way from a quantity to its estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

import numpy as np
from scipy.special import stdtrit

from reportgen.stats.arrays import Index, Matrix, Vector
from reportgen.stats.covariance import Covariance
from reportgen.stats.dependence import Dependence
from reportgen.stats.estimates import Estimates, LinearMap
from reportgen.stats.rare_events import PointMass
from reportgen.stats.serial import Serial
from reportgen.stats.support import Support

InferenceMethod = Literal["pairs", "wild", "residual", "parametric", "jackknife", "classical", "robust"]
EQUAL_NOISE = frozenset({"classical", "residual", "parametric"})  # Methods that take all rows to be alike and apart.


class Engine(Protocol):
    """The arithmetic of one kind of fit. A method that refits gives None where its refits would be unsound."""

    @property
    def dependence(self) -> Dependence: ...
    @property
    def df_resid(self) -> float: ...
    @property
    def rounding(self) -> float: ...
    @property
    def residuals(self) -> Vector: ...
    @property
    def support(self) -> Support: ...
    @property
    def point_mass(self) -> PointMass | None: ...

    def pulls(self, jacobian: Matrix, rows: Index | slice) -> Matrix:
        """How far each quantity moves for a unit more of y in each of these rows."""

    def unit_pulls(self, units: Index) -> Matrix:
        """How far the coefficients move when the linear predictor of each unit's rows is one higher."""

    def classical(self, rng: np.random.Generator) -> Covariance: ...
    def sandwich(self, rng: np.random.Generator) -> Covariance: ...
    def jackknife(self, rng: np.random.Generator) -> Covariance | None: ...
    def pairs(self, resamples: int, rng: np.random.Generator) -> Covariance | None: ...
    def residual(self, resamples: int, rng: np.random.Generator) -> Covariance | None: ...


@dataclass(frozen=True)
class Inference:
    """A fit's uncertainty. `method` is the one used, which may not be the one `asked` for."""

    engine: Engine
    asked: InferenceMethod
    method: InferenceMethod
    covariance: Covariance
    draws: Matrix
    floors: tuple[Matrix, ...] = ()  # Roots of other covariances, below whose intervals none may fall.
    serial: bool = False  # Whether one of them is that of serial noise.
    shrinkage: Vector | None = None

    @property
    def equal_noise(self) -> bool:
        return self.method in EQUAL_NOISE

    def estimate(self, of: LinearMap) -> Estimates:
        engine, support, jacobian = self.engine, self.engine.support, of.jacobian
        pulls, se = engine.pulls(jacobian, support.rows), self.covariance.errors(jacobian)
        equal = self.equal_noise
        df = np.full(len(se), engine.df_resid) if equal else support.df(pulls)
        # A coefficient of 1e-17 is arithmetic, not data, and would differ between machines.
        value = np.where(np.abs(of.value) < engine.rounding * (np.abs(pulls) @ support.count), 0, of.value)
        # What has no error rests on a single row or cluster, however many others it draws on.
        rows = np.where(np.isnan(se), 1, support.effective_rows(pulls))
        found = Estimates(value, se, df, rows, self.draws @ jacobian.T, link=of.link)
        if self.shrinkage is not None:
            found = replace(found, slack=np.abs(jacobian @ self.shrinkage))
        for root in self.floors:
            least, plenty = np.linalg.norm(root @ jacobian.T, axis=0), np.maximum(found.df, engine.df_resid)
            binds = least * stdtrit(plenty, 0.975) > found.se * stdtrit(found.df, 0.975)
            found = replace(found.with_se(np.where(binds, least, found.se)), df=np.where(binds, plenty, found.df))
        if equal or engine.point_mass is None or of.link is not None:
            return found
        return found.with_se(engine.point_mass.least_errors(found.se, pulls, support.count))

    def scores(self, of: LinearMap) -> Vector | None:
        """Each cluster's part in the error of one quantity, if there are clusters."""
        if (clusters := self.engine.dependence.clusters) is None:
            return None
        parts = self.engine.pulls(of.jacobian, slice(None))[0] * self.engine.residuals
        return np.bincount(clusters, parts).astype(float)


def infer(
    engine: Engine,
    asked: InferenceMethod,
    resamples: int,
    rng: np.random.Generator,
    *,
    serial: Serial | None = None,
    floors: Sequence[Matrix] = (),
    bias: Matrix | None = None,
    shrinkage: Vector | None = None,
) -> Inference:
    """Methods that take the rows to be independent give way to the sandwich when they are not, as do unsound refits.

    No interval is narrower than `serial` noise or any of the `floors` would make it, and `bias` is added to all.
    """
    method, covariance = asked, None
    match asked:
        case _ if asked in EQUAL_NOISE and (engine.dependence.units is not None or (serial and serial.remembers)):
            pass
        case "classical" | "parametric":
            # Refitting to simulated normal noise moves the coefficients by exactly the classical covariance.
            covariance = engine.classical(rng)
        case "residual":
            covariance = engine.residual(resamples, rng)
        case "pairs":
            covariance = engine.pairs(resamples, rng)
        case "jackknife":
            covariance = engine.jackknife(rng)
    if covariance is None:
        method, covariance = "robust" if asked in ("classical", "robust") else "wild", engine.sandwich(rng)
    if serial is not None and method not in EQUAL_NOISE:
        floors = (*floors, serial.root @ engine.unit_pulls(serial.cells))
    if bias is not None:
        covariance, floors = covariance.plus(bias, rng), [np.vstack([root, bias]) for root in floors]
    draws = covariance.simulate(resamples, rng) if covariance.draws is None else covariance.draws
    return Inference(engine, asked, method, covariance, draws, tuple(floors), serial is not None, shrinkage)
