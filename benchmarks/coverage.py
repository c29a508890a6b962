"""Whether default settings give honest intervals, accurate curves and claims that hold, in simulated samples.

coverage  how often the 95% intervals hold the truth, and how wide they are
accuracy  the default curve's error and band, as ratios to LOESS and to R's mgcv
claims    how often page 1 makes a false claim, or finds a true one
noise     false alarms on pure noise
"""

import argparse
from concurrent.futures import ProcessPoolExecutor

import accuracy
import bands
import claims
import false_alarms
import held_out
from trials import Plan

STUDIES = {"coverage": bands, "accuracy": accuracy, "claims": claims, "noise": false_alarms}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--study", choices=STUDIES, help="default: each in turn")
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--rows", help="sample sizes, such as 100,1000; default: the study's own")
    parser.add_argument("--only", help="settings, such as peaked,wavy")
    parser.add_argument("--held-out", action="store_true", help="use the settings that are kept out of tuning")
    parser.add_argument("--textbook", action="store_true", help="add the textbook band to the coverage study")
    options = parser.parse_args()

    studies = [options.study] if options.study else list(STUDIES)
    settings = {name: held_out.SETTINGS[name] if options.held_out else STUDIES[name].SETTINGS for name in studies}
    only = options.only.split(",") if options.only else []
    if unknown := set(only).difference(*settings.values()):
        parser.error(f"no such setting: {', '.join(sorted(unknown))}")
    sizes = tuple(int(rows) for rows in options.rows.split(",")) if options.rows else ()
    with ProcessPoolExecutor() as pool:
        for study in studies:
            if chosen := {name: each for name, each in settings[study].items() if not only or name in only}:
                usual = held_out.SIZES[study] if options.held_out else STUDIES[study].SIZES
                STUDIES[study].report(Plan(chosen, sizes or usual, options.samples, options.textbook, pool))


if __name__ == "__main__":
    main()
