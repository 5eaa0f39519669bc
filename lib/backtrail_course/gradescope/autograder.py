"""Grade the one hand-in of a Gradescope container."""

import json
import os
import pwd
import random
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from backtrail.running.cells import Unreadable
from backtrail_course.atomic import write_whole
from backtrail_course.gradescope.plans import Plans, read_plans
from backtrail_course.gradescope.receipts import receipt_tests, stranger_tests
from backtrail_course.gradescope.results import (
    Json,
    opening,
    refused_test,
    results,
    scored_tests,
    visible_tests,
)
from backtrail_course.grading.faults import mark_soundly
from backtrail_course.grading.questions.judge import AnswerJudge
from backtrail_course.grading.sandbox import Sandboxes
from backtrail_course.grading.submission import read_submission

SPARE_USERS = range(40_000, 60_000)  # above people's ids, and within what a container maps


def write_results(folder: Path) -> None:
    """Grade and write. On any error the notice from `run_autograder` stays, with no score."""
    plans = read_plans(folder / "source")
    limits = replace(plans.full.limits, secrets=(str(folder),), user=_spare_user())
    with closing(Sandboxes(limits)) as sandboxes:
        try:
            found = _graded(plans, folder, sandboxes)
        except Unreadable as error:
            advice = "Nothing was graded. Put your hand-in right, and submit it again."
            found = results([advice], [refused_test(str(error), "visible")])
    write_whole(folder / "results" / "results.json", json.dumps(found, indent=1).encode())


def _graded(plans: Plans, folder: Path, sandboxes: Sandboxes) -> Json:
    work = read_submission(folder / "submission", plans.full)
    judged = AnswerJudge(plans.full, folder / "source").judged(work)
    receipts = [*receipt_tests(plans.full, work), *stranger_tests(plans.full, work, _ids(folder))]
    if plans.visibility == "visible":
        marked = mark_soundly(plans.full, judged, sandboxes, 0)
        tests = receipts + scored_tests(plans.full, marked, plans.visibility)
        return results(opening(plans.full, marked, plans.visibility), tests)
    # All that shows at once is settled before the student's code meets anything hidden.
    tried = mark_soundly(plans.visible, work, sandboxes, 0)
    lines, tests = opening(plans.full, tried, plans.visibility), visible_tests(plans.visible, tried)
    tests += receipts
    try:
        marked = mark_soundly(plans.full, judged, sandboxes, 0)
    except Unreadable as error:
        return results(lines, [*tests, refused_test(str(error), plans.visibility)])
    return results(lines, tests + scored_tests(plans.full, marked, plans.visibility))


def _ids(folder: Path) -> list[str]:
    """Return all that Gradescope calls those who handed this in."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        users = json.loads((folder / "submission_metadata.json").read_bytes())["users"]
        ids = [str(each[key]) for each in users for key in ("sid", "email") if each.get(key)]
        return ids + [each.partition("@")[0] for each in ids]
    return []


def _spare_user() -> int | None:
    """Return an id that no account has, or None unless this is root, which alone can take it."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    return None if os.geteuid() else random.choice([n for n in SPARE_USERS if n not in taken])
