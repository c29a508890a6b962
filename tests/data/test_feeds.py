"""With a window and no `expect`, damaged feeds are withheld and good nights are not."""

import numpy as np
import pandas as pd
import pytest

from reportgen.wording.catalog import worded

END = pd.Timestamp("2024-06-28")  # A Friday.
KEYS = {"roles": {"delay": "number", "hour": "axis"}, "date": "day", "window": "90 days", "as_of": END}


def days(count):
    return pd.Timedelta(days=count)


def feed(frequency="D", periods=200, rows=60, seed=0):
    """Skewed delays with calm and rough days, and fewer rows at weekends."""
    rng = np.random.default_rng(seed)
    dates = pd.date_range(end=END, periods=periods, freq=frequency)
    counts = rng.poisson(rows * np.where(dates.day_of_week < 5, 1, 0.6)) if rows != 1 else np.ones(periods, int)
    weather = np.repeat(rng.lognormal(0, 0.3, periods), counts)
    delay = np.round(weather * rng.exponential(15, counts.sum()) - 4)
    return pd.DataFrame({"day": dates.repeat(counts), "hour": rng.integers(5, 23, counts.sum()), "delay": delay})


def scaled(frame, rows, factor):
    return frame.assign(delay=frame.delay.mask(rows, frame.delay * factor))


def unusual(part):
    return [worded(check.text) for check in part.account.checks if check.unusual]


@pytest.mark.parametrize("frequency", ["D", "B"])
def test_a_feed_ten_days_stale_is_withheld(read, frequency):
    keys = KEYS | {"as_of": END + days(10)}
    assert "stale: its newest row is dated 2024-06-28, 10 days before" in read.refusal(feed(frequency), **keys)
    assert read(feed(frequency), **keys, expect={"max_age": "2 weeks"}).error is None


@pytest.mark.parametrize("age", [0, 1, 33, 89])
def test_a_day_loaded_twice_is_withheld_while_it_is_in_the_window(read, age):
    frame, day = feed(), END - days(age)
    message = read.refusal(pd.concat([frame, frame[frame.day == day]]), **KEYS)
    assert f"{day.date()} looks loaded twice" in message


@pytest.mark.parametrize(("rows", "copies"), [(1, 1), (400, 2)])
def test_a_repeated_day_is_also_seen_by_its_count(read, rows, copies):
    frame = feed(rows=rows)
    frame = pd.concat([frame, *[frame[frame.day == END]] * copies])
    assert "Was it loaded twice" in read.refusal(frame, **KEYS)
    assert read(frame, **KEYS, expect={"max_rows_ratio": 4}).error is None


@pytest.mark.parametrize("age", [0, 1, 33, 89])
@pytest.mark.parametrize("factor", [60, 1 / 60])
def test_a_day_in_another_unit_is_withheld_while_it_is_in_the_window(read, age, factor):
    frame, day = feed(), END - days(age)
    assert f"on {day.date()}, the scale of 'delay' is about" in read.refusal(
        scaled(frame, frame.day == day, factor), **KEYS
    )


@pytest.mark.parametrize("age", [5, 45, 80])
def test_a_lasting_change_of_unit_is_withheld(read, age):
    frame = feed()
    assert "another unit" in read.refusal(scaled(frame, frame.day >= END - days(age), 60), **KEYS)


def test_one_word_in_a_numeric_column_is_withheld(read):
    frame = feed().astype({"hour": object})
    frame.loc[len(frame) - 1, "hour"] = "TBD"
    assert "'hour' must be a number, but is 'TBD'" in read.refusal(frame.to_csv(index=False), **KEYS)


def test_damage_that_has_left_the_window_spoils_only_the_comparison(read):
    frame = feed()
    sound = read(frame, **KEYS)
    earlier = frame[frame.day.between(END - days(179), END - days(90))]
    assert sound.earlier.columns["delay"].values.tolist() == earlier.delay.tolist()
    damaged = read(scaled(frame, frame.day.between(END - days(110), END - days(90)), 60), **KEYS)
    assert (damaged.account.digest, damaged.earlier) == (sound.account.digest, None)
    assert read(feed(periods=150), **KEYS).earlier is None


def test_a_stormy_day_is_published_and_named(read):
    frame = feed()
    stormy = scaled(frame, frame.day == END, 6)
    assert unusual(read(frame, **KEYS)) == []
    (text,) = unusual(read(stormy, **KEYS))
    assert text.startswith("On 2024-06-28, delay was about")
    assert "the scale of 'delay'" in read.refusal(stormy, **KEYS, expect={"max_scale_ratio": 3})


def test_an_accepted_date_is_published_and_named(read):
    frame = feed()
    assert (
        "2024-06-28" in unusual(read(scaled(frame, frame.day == END, 60), **KEYS, expect={"accept": "2024-06-28"}))[0]
    )


def test_a_late_feed_a_hole_a_thin_day_and_an_emptied_column_are_named(read):
    frame = feed()
    assert "later than usual" in unusual(read(frame, **KEYS | {"as_of": END + days(4)}))[0]
    holed = frame[~frame.day.between("2024-06-01", "2024-06-09")]
    assert unusual(read(holed, **KEYS)) == ["There are no rows between 2024-05-31 and 2024-06-10."]
    assert "against the usual" in unusual(read(frame[:-45], **KEYS))[0]
    assert "delay is missing throughout" in unusual(read(scaled(frame, frame.day == END, np.nan), **KEYS))[0]


@pytest.mark.parametrize(
    ("frequency", "rows", "window", "lag"),
    [
        ("D", 60, "90 days", 1),
        ("D", 1, "90 days", 1),
        ("D", 3, "30 days", 0),
        ("D", 0.3, "90 days", 0),
        ("B", 60, "90 days", 2),
        ("W-MON", 20, "26 weeks", 9),
        ("MS", 20, "2 years", 45),
    ],
)
def test_no_good_night_is_withheld_whatever_the_cadence(read, frequency, rows, window, lag):
    frame = feed(frequency, rows=rows).assign(month_day=lambda frame: frame.day.dt.day)
    keys = KEYS | {"window": window, "roles": {"delay": "number", "month_day": "number"}}
    for night in pd.date_range(end=END, periods=25, freq="4D"):
        assert read(frame[frame.day <= night - days(lag)], **keys | {"as_of": night}).error is None


def test_sparse_sites_whose_rows_come_at_random_are_not_withheld(read):
    sites = pd.concat([feed(rows=0.3, seed=site).assign(site=site) for site in range(40)])
    assert [part.error for part in read.parts(sites, **KEYS, for_each="site")] == [None] * 40


@pytest.mark.parametrize(("frequency", "age"), [("W-FRI", 28), ("MS", 70)])
def test_a_slow_feed_that_has_stopped_is_withheld(read, frequency, age):
    assert "stale" in read.refusal(feed(frequency), **KEYS | {"window": "2 years", "as_of": END + days(age)})


def test_growth_and_month_end_peaks_are_not_damage(read):
    frame, more = feed(rows=300), feed(rows=600, seed=1)
    assert read(pd.concat([frame, more[more.day > END - days(40)]]), **KEYS).error is None
    assert read(pd.concat([frame, more[more.day.dt.day == 28]]), **KEYS).error is None


def test_a_value_that_stops_arriving_is_withheld_and_later_retired(read):
    frame = feed()

    def outcome(age, **keys):
        both = pd.concat([frame.assign(site="a"), frame[frame.day <= END - days(age)].assign(site="b")])
        parts = read.parts(both, **KEYS, for_each="site", **keys)
        return {part.value: part.error and "stale" in str(part.error) for part in parts}

    assert outcome(10) == outcome(100) == {"a": None, "b": True}
    assert outcome(185) == {"a": None}
    assert outcome(185, columns={"site": {"levels": ["a", "b"]}}) == {"a": None, "b": True}


def test_a_feed_in_which_every_day_is_loaded_twice_is_withheld(read):
    twice = pd.concat([feed(rows=10)] * 2, ignore_index=True)
    assert "looks loaded twice" in read.refusal(twice, **KEYS)
    assert read(twice.assign(entry=twice.index), **KEYS, id="entry").error is None


def test_a_feed_whose_rows_come_in_pairs_is_published(read):
    frame = feed(rows=10)
    [caution] = unusual(read(frame.loc[frame.index.repeat(2)], **KEYS))
    assert "has an exact duplicate" in caution


def test_a_table_written_twice_is_named_without_a_window(read):
    frame, roles = feed(periods=5), KEYS["roles"]
    assert "has an exact duplicate" in unusual(read(pd.concat([frame, frame]), roles))[0]
    assert "has an exact duplicate" in unusual(read(pd.concat([frame, frame[::-1]]), roles))[0]


def test_a_second_copy_of_a_file_in_a_glob_is_withheld(read):
    for name, last in {"a": 6, "b": 7}.items():
        (read.folder / f"{name}.csv").write_text(f"y\n1\n2\n3\n4\n{last}\n")
    assert len(read(source="*.csv").dataset) == 10
    (read.folder / "c.csv").write_bytes((read.folder / "b.csv").read_bytes())
    assert "c.csv, row 1 (line 2): this file is an exact duplicate of b.csv" in read.refusal(source="*.csv")


def measured():
    """Values fine enough that no two rows are alike by chance."""
    frame = feed(rows=30)
    return frame.assign(delay=np.random.default_rng(1).normal(20, 3, len(frame)).round(3))


def test_a_load_that_broke_off_and_began_again_is_withheld(read):
    frame = measured()
    again = pd.concat([frame, frame[frame.day == END][:10]])
    assert "2024-06-28 looks partly loaded twice" in read.refusal(again, **KEYS)
    assert read(again, **KEYS, expect={"accept": "2024-06-28"}).error is None


def test_old_rows_under_a_new_date_are_named(read):
    frame = measured()
    frame = frame[frame.day < END]
    stuck = pd.concat([frame, frame[frame.day == END - days(1)].assign(day=END)])
    assert any("of 2024-06-28 repeat those of 2024-06-27" in text for text in unusual(read(stuck, **KEYS)))


def test_a_day_of_zeros_is_named_unless_it_is_a_habit(read):
    frame = measured()
    assert "On 2024-06-28, delay is zero throughout" in unusual(read(scaled(frame, frame.day == END, 0), **KEYS))[0]
    assert unusual(read(scaled(frame, frame.day.dt.day_of_week == 4, 0), **KEYS)) == []


def orders():
    """Timed through the day, with a price and a channel."""
    frame, rng = feed(rows=100)[["day"]], np.random.default_rng(2)
    return frame.assign(
        day=frame.day + pd.to_timedelta(rng.normal(12, 2, len(frame)), "h").round("s"),
        price=rng.lognormal(3, 0.4, len(frame)).round(2),
        items=rng.integers(1, 5, len(frame)),
        channel=rng.choice(["web", "shop", "phone"], len(frame), p=[0.6, 0.3, 0.1]),
    )


ORDERS = KEYS | {"roles": {"price": "number", "items": "number", "channel": "category"}, "today": "complete"}


def changed(column, to, every=1):
    return lambda f, hit: f.assign(**{column: f[column].mask(hit & (f.index % every == 0), to(f))})


@pytest.mark.parametrize("age", [8, 80])
@pytest.mark.parametrize(
    ("damage", "lasting", "words"),
    [
        (lambda f, hit: f[~hit | (f.index % 2 == 0)], False, "against the usual"),
        (lambda f, hit: f[~hit], False, "has 0 rows"),
        (changed("price", lambda _: 9999, 10), False, "price is exactly 9999"),
        (changed("price", lambda _: -1, 10), False, "price is exactly -1"),
        (changed("price", lambda _: np.nan, 2), False, "price is missing in"),
        (changed("price", lambda f: -f.price), False, "price was much lower"),
        (changed("price", lambda f: f["items"]), False, "times smaller"),
        (changed("price", lambda f: f.price * 1.6), True, "times larger than usual"),
        (changed("channel", lambda f: f.channel.replace("phone", "Tel")), True, "a value not seen before"),
        (lambda f, hit: f[~hit | (f.channel != "phone")], True, "channel is “phone” in"),
        (changed("day", lambda f: f.day + pd.Timedelta(hours=5)), True, "about 5 hours later"),
    ],
)
def test_what_is_suspect_is_named_while_it_is_in_the_window(read, damage, lasting, words, age):
    frame, day = orders(), END - days(age)
    hit = frame.day >= day if lasting else frame.day.dt.normalize() == day
    part = read(damage(frame, hit), **ORDERS)
    assert any(words in text and str(day.date()) in text for text in unusual(part)), unusual(part)
    assert "none stands out" not in compared(part)


def compared(part):
    return next(worded(check.text) for check in part.account.checks if check.text.code == "check.periods")


def test_the_account_says_which_dates_were_compared(read):
    frame = orders()
    assert compared(read(frame, **ORDERS)).endswith(
        "in the window was compared with those before it, and none stands out."
    )
    assert "from 2024-06-19 was" in compared(read(frame[frame.day > END - days(20)], **ORDERS))
    assert "too few dates" in compared(read(frame[frame.day > END - days(8)], **ORDERS))
    morning = read(frame[frame.day < END + pd.Timedelta(hours=10)], **ORDERS | {"today": "partial"})
    assert (unusual(morning), "not over" in compared(morning)) == ([], True)


def test_a_peak_of_distinct_rows_is_published_and_named(read):
    frame = orders()
    more = frame[frame.day >= END].assign(price=lambda f: f.price + 0.01)
    assert "2024-06-28 has" in unusual(read(pd.concat([frame, more]), **ORDERS))[0]


def test_holidays_and_events_in_the_spec_are_expected(read):
    frame = orders()
    shut = frame[frame.day.dt.normalize() != "2024-05-27"]
    assert unusual(read(shut, **ORDERS))
    assert unusual(read(shut, **ORDERS, holidays="US")) == []
    dearer = frame.assign(price=frame.price.mask(frame.day >= "2024-06-03", frame.price * 1.7))
    assert unusual(read(dearer, **ORDERS, events={"2024-06-03": "Price rise"})) == []


def test_a_bad_day_in_a_metric_of_daily_totals_is_published(read):
    totals = feed(rows=1).assign(delay=np.random.default_rng(0).normal(5000, 200, 200))
    keys = KEYS | {"roles": {"delay": "number"}, "look_back": True}
    assert unusual(read(scaled(totals, totals.day == END, 0.3), **keys)) == []
    assert "times smaller" in unusual(read(scaled(totals, totals.day == END, 0.01), **keys))[0]
    assert "another unit" in read.refusal(scaled(totals, totals.day > END - days(4), 0.01), **keys)
