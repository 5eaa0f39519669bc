"""The real formgrader, in Chromium, against the commands."""

import nbformat

from browser import jupyter_server
from courses import FIRST

RULES = 'time_zone = "America/Chicago"\npenalty_per_day = 25\n'


def test_dates_times_and_teams(term, page):
    work = nbformat.writes(term.scratch.notebook())
    sheet = term.write("list.csv", "login,pair\nsends,<Pair A>\nshares,<Pair A>\nsolo,")
    files = {f"HW_{who}_attempt_2027-01-05-23-30-00_a.ipynb": work for who in ("sends", "solo")}
    term.collect(files, sheet, "--teams", "pair")
    term.run("grade", FIRST)
    corrected = f'[handed_in.{FIRST}]\nsolo = "2027-01-06 09:00"'
    term.write("lateness.toml", f"{RULES}[due]\n{FIRST} = 2026-07-01\n{corrected}")
    with term.scratch.course.gradebook() as gradebook:
        pages = {
            who: gradebook.find_submission_notebook(FIRST, FIRST, who).id
            for who in ("sends", "shares", "solo")
        }

    with jupyter_server(term.root) as server:
        page.goto(server.url("formgrader/manage_assignments"))
        row = page.locator("tr", has_text=FIRST)
        assert row.locator(".duedate").inner_text() == "2026-07-01 23:59 CDT"
        row.locator(".edit a").click()
        assert page.input_value(".modal-timezone") == "America/Chicago"
        page.fill(".modal-duedate", "2027-01-05T23:59")
        page.click("button.save")
        row.get_by_text("2027-01-05 23:59 CST").wait_for()
        marks = {who: each["mark"] for who, each in term.table().items()}
        assert marks == {"sends": "24", "shares": "24", "solo": "18"}

        page.goto(server.url(f"formgrader/manage_submissions/{FIRST}"))
        page.get_by_text("2027-01-06 09:00 CST").wait_for()
        assert page.locator("td.status").all_inner_texts() == ["graded"] * 3

        page.goto(server.url(f"formgrader/submissions/{pages['solo']}/"))
        assert page.get_by_role("note").count() == 0
        page.goto(server.url(f"formgrader/submissions/{pages['sends']}/"), wait_until="networkidle")
        assert "team <Pair A>: sends, shares" in page.get_by_role("note").inner_text()
        for box, text in {"#perms-check": "0", "#perms-comment": "See me"}.items():
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(box, text)
                page.locator(box).blur()
        page.goto(server.url(f"formgrader/submissions/{pages['shares']}/"))
        page.wait_for_function("document.querySelector('#perms-comment').value === 'See me'")
        page.wait_for_function("document.querySelector('#perms-check').value === '0'")
    assert "shares (<Pair A>): the mark of 0" in term.run("feedback", FIRST)
