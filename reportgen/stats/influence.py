"""How much each row matters to a least squares fit: R's `influence.measures`, and refits without chosen rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtr

from reportgen.stats.arrays import Index, Mask, Matrix, Vector
from reportgen.stats.least_squares import LeastSquares
from reportgen.stats.linear import solve_moves


@dataclass(frozen=True)
class Influence:
    """The measures of some rows. They are undefined (NaN), not zero, at leverage 1 and in an exact fit."""

    hat: Vector
    rstandard: Vector
    rstudent: Vector
    cooks: Vector
    dffits: Vector
    covratio: Vector
    dfbetas: Matrix  # Coefficients by rows.


def standardised_residuals(fit: LeastSquares, rows: Index | slice = slice(None)) -> Vector:
    scale = np.sqrt(fit.variance * (1 - fit.leverage[rows]))
    return np.divide(fit.residuals[rows], scale, out=np.full_like(scale, np.nan), where=scale > 0)


def influence(
    fit: LeastSquares, coefficients: Matrix, rows: Index | slice = slice(None), dispersion: float | None = None
) -> Influence:
    """`coefficients` are the contrasts for DFBETAS. Cook's distance uses a `dispersion` that the family fixes."""
    hat, df_resid = fit.leverage[rows], fit.rows - fit.rank
    room = np.where(hat < 1, 1 - hat, np.nan)
    rstandard = standardised_residuals(fit, rows)
    # The variance without the row, as a share of the variance with it. Nothing is left if the rest fit exactly.
    left = df_resid - rstandard**2
    share = np.where(left > 1e-12 * df_resid, left, np.nan) / (df_resid - 1 or np.nan)
    rstudent = rstandard / np.sqrt(share)
    directions = coefficients / np.linalg.norm(coefficients, axis=1, keepdims=True)
    return Influence(
        hat=hat,
        rstandard=rstandard,
        rstudent=rstudent,
        cooks=rstandard**2 * hat / (fit.rank * room) * (fit.variance / dispersion if dispersion else 1),
        dffits=rstudent * np.sqrt(hat / room),
        covratio=share**fit.rank / room,
        dfbetas=(directions @ fit.basis[rows].T) * (rstudent / np.sqrt(room)),
    )


def flags(fit: LeastSquares, measures: Influence) -> dict[str, Mask]:
    """The rows that pass each cut-off of R's `influence.measures`."""
    rank, df_resid = fit.rank, fit.rows - fit.rank
    return {
        "dfbetas": (np.abs(measures.dfbetas) > 1).any(axis=0),
        "dffits": np.abs(measures.dffits) > 3 * np.sqrt(rank / df_resid),
        "covratio": np.abs(1 - measures.covratio) > 3 * rank / df_resid,
        "cooks": fdtr(rank, df_resid, measures.cooks) > 0.5,
        "hat": measures.hat > 3 * rank / fit.rows,
    }


def moves_without(fit: LeastSquares, contrasts: Matrix, rows: Index) -> Vector:
    """How far each contrast moves on refitting without these rows together; NaN if it needs them."""
    basis = fit.basis[rows]
    gram, scores = np.eye(fit.rank) - basis.T @ basis, -fit.residuals[rows] @ basis
    moves, lost, _ = solve_moves(gram[None], scores[None])
    needed = np.square(contrasts @ lost.T).sum(axis=1) > 1e-10 * np.vecdot(contrasts, contrasts)
    return np.where(needed, np.nan, contrasts @ moves[0])


def held_out_residuals(fit: LeastSquares, folds: Index) -> Vector:
    """Each row's error when its fold is left out."""
    errors = fit.residuals.copy()
    for rows in (np.flatnonzero(folds == fold) for fold in np.unique(folds)):
        basis = fit.basis[rows]
        errors[rows] -= (
            basis @ solve_moves((np.eye(fit.rank) - basis.T @ basis)[None], (-fit.residuals[rows] @ basis)[None])[0][0]
        )
    return errors
