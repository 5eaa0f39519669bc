"""What the class report shows of the leads."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from backtrail_course.copying.code_files import OwnCode
from backtrail_course.copying.leads import LEAST_WORDS, Comparison, compare_class
from backtrail_course.course import Course
from backtrail_course.grading.plan import Plan
from backtrail_course.ledger.people import Student

MOST_LEADS_IN_FULL = 20
MOST_CHARACTERS = 20_000


class LeadsSection(NamedTuple):
    comparison: Comparison
    # For the first two hand-ins of a lead: whose it is, its code, and whether that is cut short.
    samples: list[list[tuple[str, str, bool]]]
    least_words: int = LEAST_WORDS


def leads_section(
    course: Course, plan: Plan, students: Iterable[Student], teams: Mapping[str, str]
) -> LeadsSection:
    comparison, own = compare_class(course, plan, students, teams), OwnCode(course, plan)
    samples = []
    for lead in comparison.leads[:MOST_LEADS_IN_FULL]:
        texts = [(first.title, own.text(first.id)) for first, *_ in lead.hand_ins[:2]]
        samples.append([(who, t[:MOST_CHARACTERS], len(t) > MOST_CHARACTERS) for who, t in texts])
    return LeadsSection(comparison, samples)
