"""Metrics: how often alerts and drivers are right, and how ranges score against two peers."""

import argparse

import metrics_alerts
import metrics_drivers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["alerts", "drivers", "ranges"])
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2027, help="The constants were tuned on seed 1.")
    asked = parser.parse_args()
    if asked.study == "ranges":
        import metrics_ranges

        metrics_ranges.study()
    else:
        (metrics_alerts if asked.study == "alerts" else metrics_drivers).study(asked.samples, asked.seed)


if __name__ == "__main__":
    main()
