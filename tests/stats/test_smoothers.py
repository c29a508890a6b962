"""The batched smoothers against plain weighted fits, one window at a time."""

import numpy as np
import pytest

from reportgen.stats.dependence import Dependence
from reportgen.stats.resampling import draw_counts, multinomial
from reportgen.stats.smoothers.kernel import KernelSmoother
from reportgen.stats.smoothers.loess import Loess
from reportgen.stats.smoothers.polynomial import GlobalPolynomial
from reportgen.stats.smoothers.regressogram import Regressogram
from reportgen.stats.sorted_sample import SortedSample

DESIGNS = {
    "even": lambda rng, n: rng.random(n),
    "skewed": lambda rng, n: rng.lognormal(0, 1.5, n),
    "tied": lambda rng, n: rng.poisson(20, n).astype(float),
    "heaped": lambda rng, n: np.where(rng.random(n) < 0.2, 0, rng.exponential(size=n)),
    "offset": lambda rng, n: 1.75e9 + 3600 * rng.random(n),
}


def drawn(design, rows, *, weighted=False, clusters=None):
    rng = np.random.default_rng(rows)
    x = DESIGNS[design](rng, rows)
    y = np.sin(3 * (x - x.mean()) / x.std()) + rng.normal(size=rows)
    # Clusters that follow x move a resample's windows the most.
    units = None if clusters is None else np.argsort(np.argsort(x + rng.normal(size=rows) * x.std())) * clusters // rows
    return SortedSample.sort(x, y, rng.uniform(0.2, 3, rows) if weighted else None, Dependence(rows, units))[0], rng


def local_fit(offsets, y, weights, degree):
    scale = np.abs(offsets[weights > 0]).max()
    design = np.vander(offsets / scale, degree + 1, increasing=True) * np.sqrt(weights)[:, None]
    solution = np.linalg.lstsq(design, y * np.sqrt(weights), rcond=None)[0]
    return solution[0], solution[1] / scale if degree else 0


def plain_loess(sample, counts, knots, span, degree):
    x, y, weights = (np.repeat(values, counts) for values in (sample.x, sample.y, sample.weights))
    found = []
    for knot in knots:
        distances = np.abs(x - knot)
        radius = np.sort(distances)[min(int(len(x) * span + 1e-5), len(x)) - 1] * np.sqrt(max(span, 1))
        found += local_fit(x - knot, y, weights * np.clip(1 - (distances / radius) ** 3, 0, 1) ** 3, degree)
    return np.array(found)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(
    ("rows", "span", "degree", "options"),
    [
        (150, 0.75, 2, {}),
        (3000, 0.4, 2, {"weighted": True}),
        (900, 1.5, 1, {}),
        (900, 0.5, 0, {}),
        (6000, 0.6, 2, {"clusters": 12}),
    ],
)
def test_a_batch_of_loess_resamples_equals_plain_refits(design, rows, span, degree, options):
    sample, rng = drawn(design, rows, **options)
    loess, counts = Loess(sample.axis, span, degree), draw_counts(sample.dependence, 100, rng)
    batch, stencil = loess.refitter(sample)(counts), loess.values(sample.x)
    for found, resample in list(zip(batch, counts, strict=True))[:3]:
        expected = plain_loess(sample, resample, loess.knots, span, degree)
        assert stencil.of(found) == pytest.approx(stencil.of(expected), abs=1e-6 * sample.y.std())


def test_the_fit_to_many_distinct_values_equals_a_plain_fit():
    sample, _ = drawn("skewed", 25_000, weighted=True)
    loess = Loess(sample.axis, 0.75)
    assert loess.fit(sample) == pytest.approx(plain_loess(sample, 1, loess.knots, 0.75, 2), rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    ("kernel", "weight"),
    [
        ("gaussian", lambda u: np.exp(-u * u / 2)),
        ("epanechnikov", lambda u: np.clip(1 - u * u, 0, 1)),
        ("tricube", lambda u: np.clip(1 - u**3, 0, 1) ** 3),
        ("triangular", lambda u: np.clip(1 - u, 0, 1)),
        ("uniform", lambda u: 1.0 * (u <= 1)),
    ],
)
def test_kernel_resamples_equal_plain_local_lines(kernel, weight):
    sample, rng = drawn("even", 8000)
    at = np.array([0.01, 0.333, 0.9])
    smoother, counts = KernelSmoother(sample.axis, 0.07, kernel, at), multinomial(len(sample), 1, rng)
    (found,) = smoother.refitter(sample)(counts)
    expected = [local_fit(sample.x - x, sample.y, counts[0] * weight(np.abs(sample.x - x) / 0.07), 1) for x in at]
    readings = np.column_stack([smoother.values(at).of(found), smoother.slopes(at).of(found)])
    assert readings == pytest.approx(np.array(expected), rel=1e-7)


@pytest.mark.parametrize("design", DESIGNS)
def test_polynomial_resamples_equal_numpys_fit(design):
    sample, rng = drawn(design, 2000)
    smoother, counts = GlobalPolynomial(sample, 4), multinomial(len(sample), 1, rng)
    (found,) = smoother.refitter(sample)(counts)
    x = sample.x - sample.x[0]
    expected = np.polynomial.Polynomial.fit(x, sample.y, 4, w=np.sqrt(counts[0].astype(float)))
    assert smoother.values(sample.x).of(found) == pytest.approx(expected(x), abs=1e-7)
    assert smoother.slopes(sample.x).of(found) == pytest.approx(expected.deriv()(x), abs=1e-7)


@pytest.mark.parametrize("degree", [0, 1])
def test_a_regressogram_fits_each_bin_closed_on_the_right(degree):
    sample, _ = drawn("tied", 500)
    smoother = Regressogram(sample, [0.0, 17.0, 21.0, 99.0], degree)
    fitted = smoother.values(sample.x).of(smoother.fit(sample))
    for inside in (sample.x <= 17, (sample.x > 17) & (sample.x <= 21), sample.x > 21):
        x, y = sample.x[inside], sample.y[inside]
        assert fitted[inside] == pytest.approx(np.polyval(np.polyfit(x, y, degree), x), abs=1e-10)


@pytest.mark.parametrize("units", [300, 40_000])
def test_counts_are_multinomial(units):
    counts = multinomial(units, 4_000_000 // units, np.random.default_rng(0))
    assert (counts.sum(axis=1) == units).all()
    # Each count is nearly Poisson with mean 1, wherever its row lies. The tolerances are over four standard errors.
    assert np.bincount(counts.ravel())[:4] / counts.size == pytest.approx(np.exp(-1) / [1, 1, 2, 6], abs=0.002)
    assert [part.mean() for part in np.array_split(counts, 10, axis=1)] == pytest.approx(np.ones(10), abs=0.007)


@pytest.mark.parametrize("rows", [120, 2500])
def test_resamples_of_an_exact_surface_equal_plain_fits_in_their_windows(rows):
    sample, rng = drawn("skewed", rows)
    at = np.quantile(sample.x, [0.1, 0.55, 0.9])
    loess, (counts,) = Loess(sample.axis, 0.5, anchors=at), multinomial(rows, 1, rng)
    # A small sample's resample finds its own windows, and a large one's keeps the sample's.
    nearest = np.repeat(sample.x, counts if rows <= 600 else 1)
    expected = []
    for x in at:
        weights = np.clip(1 - (np.abs(sample.x - x) / np.sort(np.abs(nearest - x))[rows // 2 - 1]) ** 3, 0, 1) ** 3
        expected.append(local_fit(sample.x - x, sample.y, counts * weights, 2)[0])
    assert loess.values(at).of(loess.refitter(sample)(counts[None])[0]) == pytest.approx(expected, rel=1e-7)
