"""Made-up lives as raw events, with known routines and changes among noise. Shares nothing with the demo's."""

import random
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from itertools import combinations

import numpy as np

from lpami.model.time.spans import SECOND
from lpami.model.timeline import UNLINKED, Timeline, VisitEvents
from tests import oracle

FIRST_DAY = date(2021, 3, 1)
MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
EVERYDAY = [f"place {number}" for number in range(30)]
ABROAD = ["hotel", "beach", "ruins", "harbour", "sunset"]


@dataclass
class Plant:
    labels: tuple
    weekdays: tuple
    hour: float
    week_of_month: int | None = None
    first: date = date.min
    last: date = date.max

    @property
    def weeks(self):
        return (self.week_of_month,) if self.week_of_month else ()

    def is_due(self, day):
        in_week = self.week_of_month in (None, (day.day - 1) // 7 + 1)
        return day.weekday() in self.weekdays and in_week and self.first <= day <= self.last


@dataclass
class Planted:
    events: list
    routines: list
    changes: list = field(default_factory=list)  # (change, labels, date)
    days_unseen: set = field(default_factory=set)  # in an empty month or on a trip


def are_apart(plants):
    """Two routines that always came within hours of each other would be one."""
    return all(
        a.labels == b.labels or abs(a.hour - b.hour) > 5.5 or set(a.weekdays).isdisjoint(b.weekdays)
        for a, b in combinations(plants, 2)
    )


def plant_routines(rng, count):
    """A quarter of their labels are also among the noise."""
    plants, shared = [], rng.sample(EVERYDAY[3:], 20)
    for number in range(count):
        sort = ("workdays", "weekly", "monthly", "several", "weekly")[number % 5]
        weekdays = {"workdays": range(5), "several": rng.sample(range(7), rng.randint(2, 3))}.get(
            sort, [rng.randrange(7)]
        )
        length = rng.randint(1, 2 if sort == "monthly" else 4)
        labels = tuple(
            shared.pop() if rng.random() < 0.25 else f"habit {number}{'abcd'[step]}" for step in range(length)
        )
        hour = rng.uniform(6.5, 8.5) if sort == "workdays" else rng.uniform(10, 20)
        plants.append(Plant(labels, tuple(sorted(weekdays)), hour, rng.randint(1, 4) if sort == "monthly" else None))
    return plants


def plant_change(rng, plants, days):
    """Alter one weekly routine, somewhere in the middle half."""
    plant = rng.choice([plant for plant in plants if plant.week_of_month is None])
    day, how = (
        FIRST_DAY + timedelta(rng.randint(days // 4, 3 * days // 4)),
        rng.choice(["started", "stopped", "day", "time"]),
    )
    how = "time" if how == "day" and len(plant.weekdays) > 1 else how
    if how == "started":
        plant.first = day
        return how, plant.labels, day
    if how == "day":
        plants.append(replace(plant, first=day, weekdays=((plant.weekdays[0] + rng.randint(1, 6)) % 7,)))
    if how == "time":
        plants.append(
            replace(plant, first=day, hour=plant.hour + rng.choice([1.5, 3]) * (1 if plant.hour < 15 else -1))
        )
    plant.last = day - timedelta(1)
    return "stopped" if how == "stopped" else "shifted", plant.labels, day


def planted_life(seed, routines=5, change=False, days=540, noise=None, person="me"):
    """With Zipf noise that is busier at weekends, bursts, trips, an empty month, and a fifth of visits unlogged."""
    rng = random.Random(seed)
    while True:
        plants = plant_routines(rng, routines)
        life = Planted([], [*plants], [plant_change(rng, plants, days)] if change else [])
        if are_apart(plants):
            break
    noise = noise or rng.uniform(0.7, 5)
    weights = [1 / (rank + 1) for rank in range(len(EVERYDAY))]
    trips = [(rng.randrange(days), rng.randint(4, 14)) for _ in range(days // 150)]
    away = {start + day: trip for trip, (start, length) in enumerate(trips) for day in range(length)}
    empty = f"{FIRST_DAY + timedelta(rng.randrange(days)):%Y-%m}"
    for number in range(days):
        day = FIRST_DAY + timedelta(number)
        if number in away or f"{day:%Y-%m}" == empty:
            life.days_unseen.add(day)
        if f"{day:%Y-%m}" == empty:
            continue
        count = int(rng.uniform(0, 2 * noise * (1.5 if day.weekday() >= 5 else 1)) + rng.random())
        visits = [(rng.triangular(7, 23.5, 16), label) for label in rng.choices(EVERYDAY, weights, k=count)]
        if away.get(number) == 0:  # one trip has the same programme every day
            visits = [(10, "ski lift"), (13, "hut"), (18, "sauna")]
        elif number in away:
            visits = [(rng.uniform(9, 21), label) for label in rng.choices(ABROAD, k=rng.randint(4, 9))]
        for plant in plants if number not in away else ():
            if plant.is_due(day) and rng.random() < 0.92:
                hour = rng.gauss(plant.hour, 0.3)
                for label in plant.labels:
                    visits.append((hour, label))
                    hour += rng.uniform(0.3, 0.9)
        for hour, label in (visit for visit in visits if rng.random() >= 0.2):
            start = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(minutes=round(60 * hour))
            burst = rng.choice([1, 1, 1, 2, 5])
            life.events += [(person, label, start + timedelta(seconds=25 * shot), None) for shot in range(burst)]
    return life


def visits(days, *stops, person="me"):
    """Each stop is (hour, label)."""
    return [(person, label, MONDAY + timedelta(days=day, hours=hour), None) for day in days for hour, label in stops]


def noise(days=364, person="me", seed=0, labels="abcdefgh"):
    rng = random.Random(f"{person}{seed}")
    stops = ((day, rng.uniform(7, 23), rng.choice(labels)) for day in range(days) for _ in range(3))
    return [event for day, *stop in stops for event in visits([day], stop, person=person)]


def timeline_of(events, granularity="week", merge_gap=timedelta(minutes=30)):
    """What a view of these events would read, without a database."""
    chains = dict(sorted(oracle.chains(events, merge_gap).items()))
    visits = [visit for chain in chains.values() for visit in chain]
    labels = sorted({visit.label for visit in visits})
    number = {label: index for index, label in enumerate(labels)}
    gaps = np.array([gap for chain in chains.values() for gap in (*map(oracle.gap, chain, chain[1:]), -1)], int)
    at, end = (
        np.array([(visit.at.timestamp(), visit.end.timestamp()) for visit in visits], int).reshape(-1, 2).T * SECOND
    )
    offset, zeros = np.array([visit.at.utcoffset().total_seconds() for visit in visits], int), np.zeros_like(at)
    return Timeline(
        people=tuple(chains),
        kinds=("activity",),
        labels=tuple(labels),
        granularity=granularity,
        person_start=np.cumsum([0, *map(len, chains.values())]),
        kind=zeros,
        label=np.array([number[visit.label] for visit in visits], int),
        at=at,
        offset=offset,
        end=end,
        end_offset=offset,
        gap=np.where(gaps < 0, UNLINKED, gaps * SECOND),
        paused=zeros,
        date_only=zeros > 0,
        read_events=VisitEvents(np.arange(len(at)), at, end, offset, np.full((len(at), 2), np.nan)).of,
    )


def is_found(plant, routines):
    """The same chain, on the same days, within an hour of its time."""
    return any(
        (routine.nodes, *routine.rhythm.calendar) == (plant.labels, plant.weekdays, plant.weeks, 1, 0)
        and abs(routine.rhythm.time.middle - 60 * plant.hour) < 60
        for routine in routines
    )


def is_dated(planted, life, changes):
    """Within two weeks, not counting the days on which nothing could show."""
    how, labels, day = planted

    def days_off(change):
        first, last = sorted((day, change.date))
        return sum(first + timedelta(days) not in life.days_unseen for days in range((last - first).days))

    return any((c.change, c.routine.nodes) == (how, labels) and days_off(c) <= 14 for c in changes)
