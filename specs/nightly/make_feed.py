"""Write `parcels.csv`: a made-up year of deliveries that ends yesterday, on a bad day for one carrier at one depot."""

from pathlib import Path

import numpy as np
import pandas as pd

rng = np.random.default_rng(0)
days = pd.date_range(end=pd.Timestamp.today().normalize() - pd.Timedelta(days=1), periods=365)
depots = []
for depot, size in {"North": 420, "South": 360, "West": 300}.items():
    day = np.repeat(np.arange(len(days)), rng.poisson(size * np.where(days.day_of_week < 5, 1, 0.7)))
    carrier = rng.choice(["Road", "Rail", "Van", "Bike"], len(day), p=[0.4, 0.25, 0.25, 0.1])
    distance = rng.gamma(3, 14, len(day)).round()
    trouble = (depot == "North") & (day == len(days) - 1) & (carrier == "Rail")
    usual = 2.5 + 0.4 / (1 + np.exp((55 - distance) / 9)) + rng.normal(0, 0.02, len(days))[day]
    hours = rng.lognormal(usual + 0.6 * trouble, 0.36).round(1)
    depots.append(
        pd.DataFrame({"date": days[day], "depot": depot, "carrier": carrier, "distance": distance, "hours": hours})
    )
pd.concat(depots).sort_values("date", kind="stable").to_csv(Path(__file__).with_name("parcels.csv"), index=False)
