import pytest

from backtrail_course.grading.batch import grade_class
from backtrail_course.grading.plan import make_plan
from courses import FIRST

distributed = pytest.importorskip("distributed", reason="the extra [cluster] is not installed")

SLOWLY_WRONG = "import time\ntime.sleep(0.5)\ndef perms(s):\n    return []"


def test_a_cluster_that_loses_a_worker_gives_each_student_the_local_marks_once(new_course):
    local, remote = new_course(), new_course()
    students = [f"student-{number}" for number in range(8)]
    for scratch in (local, remote):
        for number, student in enumerate(students):
            scratch.hand_in(
                student, scratch.notebook(**{"perms": SLOWLY_WRONG} if number % 2 else {})
            )
    local.grade()
    course, results = remote.course, []
    shape = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    quiet = {"dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(**shape, **quiet) as cluster:
        plan = make_plan(course, FIRST)
        for result in grade_class(course, plan, students, scheduler=cluster.scheduler_address):
            results.append(result)
            if len(results) == 2:
                cluster.workers[0].process.process._process.kill()
    assert sorted(result.student for result in results) == students
    assert {result.score for result in results} == {20, 24}
    for student in students:
        assert remote.scores(student) == local.scores(student)
        assert remote.feedback(student) == local.feedback(student)
