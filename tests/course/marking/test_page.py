"""Two markers and 250 hand-ins, in Chromium, on a server that `backtrail mark` points to."""

import csv
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from backtrail_course.course.lock import locked
from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from browser import accessibility_faults, jupyter_server
from courses import FIRST
from marking_class import fill_class, hand_in

ROOT, BASE = Path(__file__).parents[3], "/user/lecturer/"
SHARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
[(CONFIG, INSTALLED_AS)] = SHARED["targets"]["wheel"]["shared-data"].items()
# As on a hub, the login names one user. Another may only read.
SERVER_CONFIG = """
from jupyter_server.auth import Authorizer, IdentityProvider, User

class ByCookie(IdentityProvider):
    def generate_anonymous_user(self, handler):
        name = handler.get_cookie("login")
        return User(name) if name else super().generate_anonymous_user(handler)

class Readers(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        return user.username != "reader" or action == "read"

c.ServerApp.identity_provider_class, c.ServerApp.authorizer_class = ByCookie, Readers
"""


def press(page, *keys):
    for each in keys:
        page.keyboard.press(each) if each in ("Tab", "Enter", "Escape") else page.keyboard.type(
            each
        )


def test_two_markers_and_250_hand_ins(samples, term_in, chromium, tmp_path, monkeypatch):
    expect = pytest.importorskip("playwright.sync_api").expect
    expect.set_options(timeout=60_000)
    fill_class(samples, 250)
    term, settings = term_in(samples), {"JUPYTER_DATA_DIR": str(tmp_path / "data")}
    for name, value in {**settings, "JUPYTERHUB_SERVICE_PREFIX": BASE}.items():
        monkeypatch.setenv(name, value)
    address = term.run("mark", FIRST).split()[-1]
    installed = tmp_path / INSTALLED_AS
    installed.parent.mkdir(parents=True)
    installed.write_bytes((ROOT / CONFIG).read_bytes())
    (installed.parents[1] / "jupyter_server_config.py").write_text(SERVER_CONFIG)
    settings["JUPYTER_CONFIG_PATH"] = str(installed.parents[1])
    errors, requested = [], []

    with jupyter_server(samples.root, settings, [f"--ServerApp.base_url={BASE}"]) as server:
        url = server.address + address[1:]

        def tab(login="", **options):
            context = chromium.new_context(**options)
            context.set_default_timeout(60_000)
            context.add_cookies([{"name": "login", "value": login, "url": server.address}])
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("requestfinished", lambda request: requested.append(request.url))
            assert context.request.post(f"{url}/look").status == 403
            assert "/login" in context.request.get(url).url
            return page

        one, two = tab("lecturer"), tab(color_scheme="dark")
        one.goto(server.url(address[1:]))
        expect(one.locator("#count")).to_have_text("0 of 247 marked · 1 automatic")
        assert "Which would you rather change" in one.inner_text("#asked")
        assert "sample-" not in one.content()
        assert (
            one.request.post(f"{url}/look").status == 403
        )  # logged in, but without the XSRF token
        assert one.request.get(re.sub(r"/\w{12}/", f"/{'0' * 12}/", url)).status == 404
        press(one, "r", "Chooses well", "Tab", "3", "Enter", "r", "Says why", "Tab", "1,5", "Enter")
        press(one, "12n1n1n12n", "fu")
        expect(one.locator("#note")).to_be_enabled()
        expect(one.locator("#count")).to_contain_text("4 of 247")

        # The second is asked for a name, sees that work, and is sent far from it.
        two.goto(server.url(address[1:]))
        two.get_by_label("Your name", exact=True).fill("assistant")
        press(two, "Enter")
        expect(two.locator("#others")).to_have_text("Also marking: lecturer")
        assert two.get_by_role("option").nth(126).get_attribute("aria-selected") == "true"
        press(two, "2n2n")
        expect(one.locator("#count")).to_contain_text("6 of 247")

        # They meet on one answer. The later comment is refused, and is not lost.
        for page in (one, two):
            press(page, "h")
            expect(page.locator("#names")).to_contain_text("Hide names")
            press(page, "/", "forgets-copy", "Enter")
        expect(two.locator("#notices")).to_have_text("lecturer is here too.")
        expect(two.locator("#answer strong")).to_have_text("because")
        press(two, "wSecond look", "Enter", "c", "Too short.")
        with locked(samples.course):
            press(one, "wFirst look", "Enter", "m", "2", "Enter")
            expect(one.locator("#problem")).to_contain_text("such as grade or sync")
        expect(two.locator("#mark")).to_have_text("2")
        press(two, "Escape")
        expect(two.locator("#refusals")).to_contain_text("lecturer has changed it since you saw it")
        expect(two.locator("#notices")).to_contain_text("Your comment is not saved")
        assert accessibility_faults(two) == []
        press(two, "c", "Escape")
        expect(one.locator("#note")).to_have_value("Too short.")
        expect(two.locator("#refusals")).to_be_empty()
        press(two, "c", " Unsaved")
        two.on("dialog", lambda dialog: dialog.accept())
        two.reload()
        expect(two.locator("#count")).to_contain_text("of 247")
        press(two, "/", "forgets-copy", "Enter")
        expect(two.locator("#note")).to_have_value(re.compile("Unsaved"))
        assert one.evaluate("window.ran") is None and one.locator("#mark").count() == 1

        # Formgrader has it too, and what is changed there is logged under the same name.
        with samples.course.gradebook() as gradebook:
            key = gradebook.find_submission_notebook(FIRST, FIRST, "sample-forgets-copy").id
        form = two.context.new_page()
        form.goto(f"{server.address}{BASE[1:]}formgrader/submissions/{key}/")
        expect(form.locator("#reflection-comment")).to_have_value("Too short.")
        expect(form.locator("input#reflection")).to_have_value("2")
        form.fill("input#reflection", "2.5")
        form.locator("input#reflection").blur()
        expect(one.locator("#origin")).to_contain_text("Changed in formgrader by assistant")
        press(one, "l")
        with one.expect_download() as download:
            one.get_by_role("button", name="Download as CSV").click()
        lines = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(True)))
        assert [(line["who"], line["why"], line["after"]) for line in lines[-3:]] == [
            ("lecturer", "First look", "2"),
            ("assistant (name as typed)", "Second look", "2"),
            ("assistant (name as typed)", "", "2.5"),
        ]

        # One key marks a mistake's whole group, and one member of a team gets a mark of their own.
        press(one, "Escape", "q")
        one.get_by_role("button", name="subsets").press("Enter")
        expect(one.locator("#kind")).to_have_text("A choice is never undone")
        press(one, "r", "Undo it", "Tab", "2", "Enter", "1", "/", "Trio", "Enter", "ggz")
        expect(one.get_by_role("listbox").get_by_role("option")).to_have_text(re.compile("0, 2$"))
        expect(one.locator("#count")).to_have_text("74 of 99 marked · 149 automatic")
        expect(one.locator("#standing p")).to_have_count(3)

        # Work that moves to an unmarked group keeps its own mark, and gives it to nobody else.
        hand_in(samples, "sample-010", "forgets-copy")
        plan = make_plan(samples.course, FIRST)
        list(grade_class(samples.course, plan, ["sample-010"], jobs=1))
        press(one, "/")
        one.keyboard.press("ControlOrMeta+a")
        press(one, "sample-010", "Enter")
        expect(one.locator("#notices")).to_contain_text("Accept saves 2 / 4.")
        press(one, "a")
        expect(one.locator("#saving")).to_have_text("Saved")
        expect(one.locator("#notices")).to_be_empty()

        # An item that another marker has given is not deleted without a reason.
        press(two, "q")
        two.get_by_role("button", name="subsets").press("Enter")
        two.get_by_role("button", name="Edit Undo it").click()
        two.get_by_role("button", name="Delete").click()
        expect(two.get_by_role("dialog").get_by_label("Reason, for the log only")).to_be_focused()

        reader = tab("reader")
        reader.goto(server.url(address[1:]))
        expect(reader.locator("#count")).to_contain_text("of 247")
        press(reader, "f")
        expect(reader.locator("#refusals")).to_contain_text("does not allow this")
        for page in (one, two, reader):
            page.context.close()

    assert errors == [] and all(each.startswith(server.address) for each in requested)
    assert term.table()["sample-forgets-copy"]["mark"] == "2.5"
    scores = [samples.scores(f"sample-{n:03}")["subsets-check"] for n in (0, 1, 2, 9, 10, 11)]
    assert scores == [0, 2, 2, 0, 2, 2]


def test_the_extension_loads_nothing_of_the_course():
    [module] = json.loads((ROOT / CONFIG).read_text())["ServerApp"]["jpserver_extensions"]
    script = (
        "import sys; sys.modules['rfc3987_syntax'] = None; import jupyter_server.serverapp; "
        f"before = set(sys.modules); import {module}; print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert packages == {"backtrail_course"} and "backtrail_course.course" not in loaded
