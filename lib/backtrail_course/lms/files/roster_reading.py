"""Tell which system made a sheet, and hand it to that system's module."""

from pathlib import Path

from backtrail_course.errors import UserError
from backtrail_course.lms.files import canvas, class_list, moodle
from backtrail_course.lms.files.roster import Listed, Roster
from backtrail_course.lms.files.sheets import readings

MOST_ROWS_ABOVE_HEADER = 5000  # titles, or students that a sort has put there


def read_roster(path: Path) -> Roster:
    lists = []
    for sheet in readings(path):
        for header in range(min(len(sheet.rows), MOST_ROWS_ABOVE_HEADER)):
            if roster := canvas.read_sheet(sheet, header) or moodle.read_sheet(sheet, header):
                return _checked(roster)
        lists.append(class_list.read_sheet(sheet))
    if best := max(filter(None, lists), key=_fit, default=None):
        return _checked(best)
    raise UserError(
        f"{path.name} lists no students: its first row should name the columns, "
        "and one of them be such as login, id, email or name"
    )


def _fit(roster: Roster) -> tuple[int, bool]:
    """Return how well the separator that was tried suits the file."""
    overflows = any(_overflows(roster, person) for person in roster.people)
    return len(roster.sheet.rows[roster.header]), not overflows


def _overflows(roster: Roster, person: Listed) -> bool:
    rows = roster.sheet.rows
    return any(map(str.strip, rows[person.row][len(rows[roster.header]) :]))


def _checked(roster: Roster) -> Roster:
    name = roster.sheet.name
    rows: dict[str, int] = {}
    for person in roster.people:
        if _overflows(roster, person):
            raise UserError(f"{name}, row {person.row + 1}: it has more cells than the header")
        if (first := rows.setdefault(person.number, person.row)) != person.row:
            where = f"rows {first + 1} and {person.row + 1}"
            raise UserError(f"{name}: {where} both have the number or id {person.number}")
    return roster
