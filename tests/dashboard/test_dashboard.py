import csv
import json

import psutil
from playwright.sync_api import expect

import lpami
from lpami.api.dashboard import serve
from lpami.core.ports import free_port
from tests.conftest import Command

AWKWARD = '![x](http://127.0.0.2/x.png) <b>"a"</b> :red[b] \\N &lt; $c$ a@b.co -> :smile:'


def test_the_demo_opens_labelled_and_holds_the_papers_routines(page, tmp_path):
    own = Command(tmp_path / "own")
    folder = tmp_path / "demo"
    unused_server = f"bolt://127.0.0.1:{free_port()}"
    demo = own.start(
        "demo", "--folder", folder, "--port", free_port(), "--no-browser", "--json", NEO4J_URI=unused_server
    )
    try:
        page.goto(json.loads(demo.stdout.readline())["url"])
        expect(page.get_by_text("Synthetic demo data")).to_be_visible()
        expect(page.get_by_test_id("stGraphVizChart").first).to_contain_text("office")
        expect(page.get_by_text("Seen in 53 of the 53 logged weeks").first).to_be_visible()
        sockets = [each for child in psutil.Process(demo.pid).children() for each in child.net_connections()]
        assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

        with lpami.open(folder) as log:
            saturdays = log.db.query("""
                MATCH (v:Visit) WHERE v.at.dayOfWeek = 6 AND v.label IN ['family', 'swimming', 'tennis', 'baseball']
                RETURN v.label AS label, collect(DISTINCT (v.at.day - 1) / 7 + 1) AS weekends""")
        weekends = {row["label"]: sorted(row["weekends"]) for row in saturdays}
        assert weekends == {"family": [1, 2], "swimming": [3], "tennis": [4], "baseball": [4]}
    finally:
        demo.terminate()
        errors = demo.communicate()[1]
    assert demo.returncode == 0, errors
    assert Command(folder).json("db", "status")["running"] is False
    assert not own.folder.exists()


def test_from_no_data_to_patterns_under_the_slider(page, log, tmp_path):
    with serve(log, free_port()) as dashboard:
        page.goto(dashboard.url)
        expect(page.get_by_text("There are no events yet")).to_be_visible()

        weeks = {1: ["home", AWKWARD, "gym"], 8: ["home", AWKWARD], 15: ["home", AWKWARD], 22: ["home"]}
        with (tmp_path / "log.csv").open("w", newline="") as file:
            rows = [(f"2024-01-{day} {8 + i}:00", label) for day in weeks for i, label in enumerate(weeks[day])]
            csv.writer(file).writerows([("time", "label"), *rows])
        log.imports.add(tmp_path / "log.csv")
        page.reload()
        expect(page.get_by_text("of 3 patterns")).to_be_visible()

        slider = page.get_by_test_id("stMain").get_by_role("slider")
        slider.focus()
        slider.press("ArrowRight")
        expect(page.get_by_text("of 1 pattern,")).to_be_visible()
        expect(page.locator("strong")).to_have_count(1)
        assert page.locator("strong").inner_text().replace("\u2060", "") == f"home → {AWKWARD}"
        expect(page.get_by_test_id("stText")).to_have_text(
            f"Seen in 3 of the 4 logged weeks (75%). In it, {AWKWARD} follows home with a median gap of 60 minutes. "
            "It first occurs in the week of 1 January 2024 and last in the week of 15 January 2024."
        )
        expect(page.get_by_test_id("stGraphVizChart").last).to_contain_text('<b>"a"</b>')
        assert page.get_by_test_id("stMain").locator("a[href], img").count() == 0


def test_beyond_loopback_nothing_shows_without_the_password(page, log, monkeypatch):
    assert "needs a login" in Command(log.path).error("dashboard", "--host", "0.0.0.0")
    monkeypatch.setenv("LPAMI_DASHBOARD_PASSWORD", "sésame, ouvre-toi")
    with serve(log, free_port()) as dashboard:
        page.goto(dashboard.url)
        for guess, shown in (("sesame", "not the password"), ("sésame, ouvre-toi", "There are no events yet")):
            expect(page.get_by_role("button", name="Log in")).to_be_visible()
            expect(page.get_by_text("There are no events yet")).to_have_count(0)
            page.get_by_label("Password", exact=True).fill(guess)
            page.get_by_role("button", name="Log in").click()
            expect(page.get_by_text(shown)).to_be_visible()
