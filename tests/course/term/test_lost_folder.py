"""The advice for a lost .backtrail/, followed with a real Moodle's download."""

import shutil
from pathlib import Path

from backtrail_course.ledger.results import Term
from courses import FIRST

DATA = Path(__file__).with_name("moodle")


def test_collecting_again_brings_back_every_extension(term):
    due = f'[due]\n{FIRST} = "2026-09-14 23:59"'
    term.write("lateness.toml", f'time_zone = "America/Chicago"\n{due}')

    def dates_after_collecting():
        term.run("collect", FIRST, DATA / "plain.zip", "--roster", DATA / "plain.csv")
        deadlines = Term(term.scratch.course).deadlines(FIRST)
        delays = {student: deadlines.delay(student) for student in deadlines.entries}
        return {student: (delay.due, delay.handed_in) for student, delay in delays.items()}

    before = dates_after_collecting()
    assert len({due for due, _ in before.values()}) > 1
    shutil.rmtree(term.root / ".backtrail")
    (term.root / ".backtrail").mkdir()
    term.write(".backtrail/seed", "a-long-random-word")
    assert dates_after_collecting() == before
