"""`connect` and `sync`, against a fake Canvas."""

import subprocess
import sys
import threading
from datetime import timedelta

import pytest

from backtrail_course.authoring.built_in import lesson
from backtrail_course.errors import UserError
from backtrail_course.lms.web import canvas_api, session
from backtrail_course.starting.samples import answers_with
from course.sync.fake_canvas import ASSIGNMENT, COURSE, DUE, THROTTLED, TOKEN, running_canvas
from courses import FIRST

RIGHT = "\n\n".join(answers_with(lesson(FIRST)).values())
PARTLY = RIGHT.replace("def perms", "def unused")  # 83.33 of 100
HOUR = timedelta(hours=1)


@pytest.fixture
def canvas(term, monkeypatch):
    monkeypatch.setenv("BACKTRAIL_TOKEN", TOKEN)
    monkeypatch.setattr(canvas_api, "WAITS", (0, 0))
    term.write("lateness.toml", "penalty_per_day = 10")
    with running_canvas() as canvas:
        said = term.run("connect", f"{canvas.address}/courses/{COURSE}/grades", "--course", COURSE)
        assert "Connected to Algorithms" in said
        yield canvas
    assert not any(TOKEN.encode() in content for content in term.files(".").values())
    assert not any(TOKEN in f"{r.headers}{r.fields}{r.body}" for r in canvas.log if r.is_to_storage)


def sync(term, canvas, *options):
    canvas.log.clear()
    return term.run("sync", FIRST, "--assignment", ASSIGNMENT, "--yes", *options)


def is_idle(term, canvas):
    said = sync(term, canvas)
    return (
        "nothing to send" in said and not canvas.writes() and "download" not in str(canvas.tally())
    )


def test_a_week_with_dates_a_colleague_and_a_resubmission(term, canvas):
    ontime = canvas.hand_in(canvas.enrol("ontime"), PARTLY)
    late = canvas.hand_in(canvas.enrol("late"), RIGHT, DUE + HOUR)
    canvas.hand_in(canvas.enrol("extended", due=DUE + 2 * HOUR), RIGHT, DUE + HOUR)
    canvas.give_missing_mark(canvas.enrol("absent"))
    contested = canvas.hand_in(canvas.enrol("contested"), RIGHT)
    canvas.hand_in(canvas.enrol("preview", state="test"), RIGHT)

    def colleague_marks_during_the_run(request):
        if request.path.endswith("/users/self"):
            canvas.grade(contested, 55)

    canvas.before = colleague_marks_during_the_run
    said = sync(term, canvas)
    assert "read back: 3 of 4" in said and "the mark is now 55, and stays" in said
    assert list(canvas.scores().values()) == [83.33, 90, 100, 0, 55, None]
    assert b"90 / 100" in canvas.pages(late)[0] and not contested.comments
    assert is_idle(term, canvas)

    late.status = "none"
    canvas.hand_in(ontime, RIGHT, DUE + 25 * HOUR)
    sync(term, canvas, "--force", "contested")
    assert list(canvas.scores().values()) == [80, 100, 100, 0, 100, None]
    assert [len(canvas.pages(each)) for each in (ontime, late, contested)] == [1, 1, 1]


def test_the_page_goes_ahead_of_a_mark_that_waits(term, canvas):
    student = canvas.hand_in(canvas.enrol("waits"), RIGHT)
    term.run("sync", FIRST, "--assignment", ASSIGNMENT)
    with term.scratch.course.gradebook() as gradebook:
        gradebook.find_grade("perms-check", FIRST, FIRST, "waits").needs_manual_grade = True
        gradebook.db.commit()
    assert "only the page, with the automatic feedback" in sync(term, canvas)
    assert list(canvas.scores().values()) == [None] and b"No mark yet" in canvas.pages(student)[0]
    assert is_idle(term, canvas)
    term.mark_by_hand("waits", "perms", 1)
    sync(term, canvas)
    [page] = canvas.pages(student)
    assert list(canvas.scores().values()) == [87.5] and b"87.5 / 100" in page


def test_canvas_alone_takes_off_for_lateness_and_a_missing_mark_gives_way(term, canvas):
    canvas.percent_a_day = 25
    canvas.give_missing_mark(student := canvas.enrol("late"))
    canvas.hand_in(student, PARTLY, DUE + HOUR)
    sync(term, canvas)
    assert (student.entered, student.score) == pytest.approx((83.33, 58.33))
    assert is_idle(term, canvas)
    canvas.hand_in(student, PARTLY, DUE + 25 * HOUR)  # the same file, so the same mark
    sync(term, canvas)
    assert student.matches and student.score == pytest.approx(33.33)


def test_a_group_gets_one_mark_until_a_member_is_marked_apart(term, canvas):
    members = first, second = canvas.enrol("first"), canvas.enrol("second")
    canvas.form_group("Pair", *members)
    canvas.hand_in(second, PARTLY)
    sync(term, canvas)
    assert canvas.tally()["GET /files/N/download"] == 1
    assert first.score == second.score == 83.33 and is_idle(term, canvas)
    for member in members:
        (page,) = canvas.pages(member)
        assert page == term.files("feedback")[f"{member.login}/{FIRST}/{FIRST}.html"]
    canvas.settings["grade_group_students_individually"] = True
    canvas.grade(second, 40)
    canvas.settings["grade_group_students_individually"] = False
    canvas.hand_in(first, RIGHT)
    assert "each student individually" in sync(term, canvas)
    assert (first.score, second.score) == (83.33, 40)


def test_nobody_is_named_until_anonymous_marks_are_posted(term, canvas):
    canvas.settings |= {"anonymous_grading": True, "post_manually": True}
    student, absent = canvas.hand_in(canvas.enrol("hiddenone"), PARTLY), canvas.enrol("hiddentwo")
    before = term.files(".")
    said = sync(term, canvas)
    assert student.score == 83.33 and "Post grades" in said
    assert term.scratch.course.students(FIRST) == [f"anon-{canvas.mask(student).lower()}"]
    stored = {k: v for k, v in term.files(".").items() if before.get(k) != v}
    everything = f"{said} {stored} {canvas.pages(student)}".lower()
    assert "hiddenone" not in everything and "hiddentwo" not in everything
    assert f'"{student.id}"' not in everything and f'/{student.id}"' not in everything
    assert is_idle(term, canvas)

    student.is_posted = absent.is_posted = True
    term.mark_by_hand(term.scratch.course.students(FIRST)[0], "perms", 4)
    sync(term, canvas)
    assert term.scratch.course.students(FIRST) == ["hiddenone"]
    assert student.score == 100 and len(canvas.pages(student)) == 1


def test_work_that_was_collected_from_a_download_is_known_again(term, canvas):
    student = canvas.hand_in(canvas.enrol("either"), PARTLY)
    canvas.hand_in(student, RIGHT)
    term.collect({f"eithersample_{student.id}_{student.files[0]}_answers-1.py": RIGHT})
    before = term.scratch.course.students(FIRST)
    sync(term, canvas)
    assert term.scratch.course.students(FIRST) == before and student.score == 100
    assert not term.files("earlier")


def test_a_rerun_finishes_after_a_break_at_each_step(term, canvas):
    student = canvas.hand_in(canvas.enrol("a"), PARTLY)
    sync(term, canvas)
    canvas.hand_in(student, RIGHT)
    for step in ("PUT mark", "POST /upload", "PUT comment", "DELETE"):
        canvas.after = lambda request, step=step: str(request).startswith(step)
        with pytest.raises(UserError, match=r"did not answer.* 0 of 1 were sent"):
            sync(term, canvas)
        assert student.score == 100 and canvas.pages(student)
    canvas.after = lambda request: None
    assert "1 of 1" in sync(term, canvas) and canvas.writes() == []
    assert canvas.pages(student) == [term.files("feedback")[f"a/{FIRST}/{FIRST}.html"]]


def test_a_rerun_after_a_kill_adds_no_second_comment(term, canvas):
    student = canvas.hand_in(canvas.enrol("a"), PARTLY)
    command = [sys.executable, "-m", "backtrail_course", "sync", FIRST, "--yes"]
    canvas.after = lambda request: str(request).startswith("PUT comment") and not process.kill()
    with subprocess.Popen(command, cwd=term.root, stdout=subprocess.DEVNULL) as process:
        assert process.wait() != 0
    assert "1 of 1" in sync(term, canvas) and canvas.writes() == []
    assert student.score == 83.33 and len(student.comments) == 1


def test_an_expired_token_a_rate_limit_and_silence_each_stop_it_with_one_line(
    term, canvas, monkeypatch
):
    students = [canvas.hand_in(canvas.enrol(f"s{n}"), RIGHT) for n in range(5)]
    last, may_answer = f"/submissions/{students[-1].id}", threading.Event()

    def expire(request):
        if request == f"PUT mark {last}":
            canvas.token = "another"

    def throttle(request):
        return request == f"PUT mark {last}" and THROTTLED

    def fall_silent(request):
        if request == f"GET {last}":  # so that only the next request is in a hurry
            patch.setattr(session, "SECONDS", 0.2)
        return request == f"PUT mark {last}" and may_answer.wait() and THROTTLED

    for trouble, line in [
        (expire, r"may have expired.* 4 of 5 were sent"),
        (throttle, r"no more requests.* 0 of 1 were sent"),
        (fall_silent, r"did not answer.* 0 of 1 were sent"),
    ]:
        canvas.before = lambda request, trouble=trouble: trouble(str(request))
        with monkeypatch.context() as patch, pytest.raises(UserError, match=line) as raised:
            sync(term, canvas)
        assert "\n" not in str(raised.value) and students[-1].score is None
        canvas.token = TOKEN
    may_answer.set()
    canvas.before = lambda request: None
    assert "1 of 1" in sync(term, canvas)
    assert [(each.score, len(each.comments)) for each in students] == [(100, 1)] * 5
