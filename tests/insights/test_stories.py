"""Each sentence is read back, and its claim is recomputed from the events. One that is not understood fails."""

import re
import statistics
from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from lpami.insights.routines.finder import RoutineFinder
from lpami.insights.search.searching import Searcher, SearchResult
from lpami.insights.stories.occurrences import occurrence_story
from lpami.insights.stories.periods import period_story
from lpami.model.graphs.queries import parse_query
from tests import oracle
from tests.lives import LABELS, random_events
from tests.planted import planted_life, timeline_of

DATE, LABEL = r"\d+ [A-Z][a-z]+ \d{4}", "|".join(LABELS)
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


def numbers(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\d|\d", text)]


def day_of(text):
    return datetime.strptime(re.search(DATE, text)[0], "%d %B %Y").date()


def says(seconds, count, unit):
    return abs(seconds - int(count) * SECONDS[unit]) <= SECONDS[unit] / 2


def check_narration(sentences, told, chain):
    if "more visits" in sentences[-1]:
        more = len(told) - len(sentences) + 1
        assert sentences[-1] == f"There were {more} more visits, ending with {told[-1].label} at {told[-1].at:%H:%M}."
        sentences, told = sentences[:-1], told[: len(sentences) - 1]
    for place, (sentence, visit) in enumerate(zip(sentences, told, strict=True)):
        assert re.findall(LABEL, sentence) == [visit.label]
        assert ("again" in sentence) == any(other.label == visit.label for other in told[:place])
        overlap = re.search(r" \((?:(\d+) (\w+?)s? more, )?until (\d\d:\d\d).*?\)", sentence)
        earlier_ends = [other.end for other in chain[: chain.index(visit)] if other.label == visit.label]
        counted_until = max([visit.at, *earlier_ends])
        assert bool(overlap) == (counted_until > visit.at and visit.end - visit.at >= timedelta(minutes=5))
        if overlap:
            more = (visit.end - counted_until).total_seconds()
            assert says(more, overlap[1], overlap[2]) if overlap[1] else more <= 0
            assert overlap[3] == f"{visit.end:%H:%M}"
            sentence = sentence.replace(overlap[0], "")
        assert re.findall(r"\d\d:\d\d", sentence) in ([], [f"{visit.at:%H:%M}"])
        if length := re.search(r"\((\d+) (\w+?)s?\)", sentence):
            assert says((visit.end - visit.at).total_seconds(), *length.groups())
        if place == 0:
            continue
        before = told[place - 1]
        gap, days = (visit.at - before.end).total_seconds(), (visit.at.date() - before.at.date()).days
        if re.search("(?i)straight|right after", sentence):
            assert 0 <= gap <= 900
            assert visit.at > before.at
        elif "same moment" in sentence or "Meanwhile" in sentence:
            assert visit.at == before.at if "moment" in sentence else gap < 0
        elif "next day" in sentence or "days later" in sentence:
            assert (
                days == 1
                if "next day" in sentence
                else f"{visit.at:%A} {visit.at.day} {visit.at:%B %Y}, {days} days" in sentence
            )
        else:
            assert says(gap, *re.search(r"(?<![(\d])(\d+) (second|minute|hour|day)", sentence).groups())


def check_summary(sentences, own, earlier, last_chapter):
    counts, by_day = Counter(v.label for v in own), Counter(v.at.date() for v in own)
    for sentence in sentences:
        if re.match("It had|There we|There wa|In all", sentence):
            assert numbers(sentence) == [len(own), len(by_day)]
        elif re.match("The commonest|At the top|Most frequent", sentence):
            told = re.findall(r"(?:were|was|,|and) ([a-z]+(?: \w+)?) \(([\d,]+)\)", sentence)
            ranked, tied = sorted(counts.values())[::-1], re.search(r"(\d+) more with (\d+)", sentence)
            assert [counts[label] for label, _ in told] == [numbers(n)[0] for _, n in told] != []
            assert [counts[label] for label, _ in told] + ([int(tied[2])] * int(tied[1]) if tied else []) == [
                count for count in ranked if count >= max(ranked[:3][-1], 2)
            ]
        elif sentence.startswith("The busiest day"):
            assert by_day.most_common(1) == [(day_of(sentence), numbers(sentence)[-1])]
            assert f"{day_of(sentence):%A}" in sentence
        elif rise := re.match(r"(?:The largest rise was in|Visits to) (.+?)(?: rose most)?, from", sentence):
            assert numbers(sentence)[-2:] == [last_chapter[rise[1]], counts[rise[1]]]
            assert (counts - last_chapter).most_common(1)[0][0] == rise[1]
        elif new := re.fullmatch(
            r"(?:For the first time .*, there|New in this story) \w+ (.+?)(?: and (\d+) more)?\.", sentence
        ):
            named = set(re.split(", | and ", new[1]))
            assert named <= counts.keys() - earlier
            assert len(named) + int(new[2] or 0) == len(counts.keys() - earlier)
        else:
            assert sentence == "Nothing was logged in the month before."
            assert (own[0].at.replace(day=1) - timedelta(1)).strftime("%Y-%m") not in earlier


@pytest.mark.parametrize(("seed", "days"), [(0, 540), (1, 300), (2, 1200)])
def test_the_figures_of_a_long_period(seed, days):
    events = planted_life(seed, days=days).events
    story, chain = period_story(RoutineFinder(timeline_of(events))), oracle.chains(events)["me"]
    assert story == period_story(RoutineFinder(timeline_of(sorted(events, key=lambda event: event[2]))))
    assert [day_of(part) for part in story.title.split(" to ")] == [chain[0].at.date(), chain[-1].at.date()]
    check_summary(story.scenes[0].sentences, chain, set(), None)
    earlier, last, told = set(), None, 0
    for scene in story.scenes[2:]:
        own = [visit for visit in chain if f"{visit.at:%B %Y}".endswith(scene.heading)]
        check_summary(scene.sentences, own, earlier, last)
        earlier, last, told = (
            earlier | {x for v in own for x in (v.label, f"{v.at:%Y-%m}")},
            Counter(v.label for v in own),
            told + len(own),
        )
    assert told == len(chain)
    assert len({scene.sentences[0][:6] for scene in story.scenes[2:]}) >= 3


@pytest.mark.parametrize("seed", range(12))
def test_the_figures_of_a_few_days(seed):
    events = random_events(seed, people=1, each=30)
    story, chain = period_story(RoutineFinder(timeline_of(events))), oracle.chains(events)["p0"]
    days = [scene for scene in story.scenes if re.search(DATE, scene.heading)]
    assert [day_of(scene.heading) for scene in days] == sorted({visit.at.date() for visit in chain})
    for scene in days:
        check_narration(scene.sentences, [visit for visit in chain if visit.at.date() == day_of(scene.heading)], chain)


@pytest.mark.parametrize("pair", list(pairwise(LABELS)))
def test_the_figures_of_a_search(pair):
    events = random_events(3, people=1, each=900)
    timeline, chain = timeline_of(events, "year"), oracle.chains(events)["p0"]
    found = SearchResult(parse_query(" -> ".join(pair)), Searcher(timeline), 5, False, str)
    brief, *scenes = occurrence_story(timeline, "title", found.visits).scenes
    steps = [(a, b) for a, b in pairwise(chain) if (a.label, b.label) == pair and a.at.year == b.at.year]
    years = len({a.at.year for a, _ in steps}), len({visit.at.year for visit in chain})
    assert numbers(brief.sentences[0]) == [*years, round(100 * years[0] / years[1])]
    assert [day_of(part) for part in brief.sentences[1].split(",")] == [steps[0][0].at.date(), steps[-1][0].at.date()]
    median, pace = (
        statistics.median(oracle.gap(*step) for step in steps),
        re.search(r"gap is (\d+) (\w+?)s?\.", brief.text),
    )
    assert says(median, *pace.groups()) if pace else median <= 900
    assert numbers(brief.sentences[-1]) == [len(scenes), len(steps)]
    for scene, place in zip(scenes, (round(n * (len(steps) - 1) / 7) for n in range(8)), strict=True):
        assert day_of(scene.heading) == steps[place][0].at.date()
        check_narration(scene.sentences, steps[place], chain)
