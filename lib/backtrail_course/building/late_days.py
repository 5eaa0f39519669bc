"""Tell students, in the release, which late days the course's lateness.toml lets them earn."""

import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from backtrail_course.course import Course
from backtrail_course.course.late_rules import read_late_rules
from backtrail_course.errors import UserError

# A comment, so that a master or a reader's edition shows nothing in its place.
_MARKER = re.compile(r"\s*<!--\s*late days\s*-->", re.I)
OPENING = "**This work earns late days**, which are extra time for handing in other work."


class AnnounceLateDays(NbGraderPreprocessor):  # type: ignore[misc]
    """Replace the marker by what this assignment earns. Outside a course, that is nothing."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if cell.cell_type == "markdown" and _MARKER.search(cell.source):
                words = announcement(self._earned(resources))
                cell.source = _MARKER.sub(words and f"\n\n{words}", cell.source).lstrip("\n")
        return nb, resources

    def _earned(self, resources: Any) -> dict[float, float]:
        if "configured" not in self.config.Backtrail:
            return {}
        try:
            rules = read_late_rules(Course(CourseDirectory(config=self.config)))
        except UserError as error:  # grading makes a release too, and must not stop for this
            self.log.warning(f"{error}. So this release says nothing of late days.")
            return {}
        return rules.earn.get(resources["nbgrader"]["assignment"], {})


def announcement(days_by_share: dict[float, float]) -> str:
    """Return a paragraph on the late days for each least per cent, or "" if there are none."""
    sentences, most = [], 0.0
    for share, days in sorted(days_by_share.items()):
        if days > most:  # a mark earns the best step that it reaches
            most = days
            mark = f"At least {share:g}% of the points" if share else "Any mark"
            amount = {0.5: "half a late day", 1: "one late day"}.get(days, f"{days:g} late days")
            sentences.append(f"{mark} earns {amount}.")
    if not sentences:
        return ""
    if len(sentences) > 1:
        sentences.append("You get the best of these that you reach.")
    return " ".join([OPENING, *sentences])
