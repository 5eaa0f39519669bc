from datetime import datetime

import pytest

from backtrail_course.errors import UserError
from backtrail_course.lms.files.printed_times import read_time
from backtrail_course.lms.files.roster_reading import read_roster

ENGLISH = """\
Identifier,Full name,ID number,Email address,Status,Group,Due date,Grade,Maximum grade,\
Grade can be changed,Last modified (submission),Online text,Last modified (grade)
Participant 7,"Zoë Early, Jr.",1001,early@example.org,Submitted,,"4 May 2026, 9:00",5,10.00,\
Yes,"5 May 2026, 9:00","two
lines","6 May 2026, 9:00"
Participant 8,Sample Absent,1002,absent@example.org,No submission,,"4 May 2026, 9:00",,10.00,\
Yes,-,,-
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "sheet.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ENGLISH, "utf-8"),
        (ENGLISH, "utf-8-sig"),
        (ENGLISH, "utf-16"),
        (ENGLISH, "cp1252"),
        (ENGLISH.replace("\n", "\r\n"), "utf-8"),
        ("Week 3,,\n\n" + ENGLISH + ",,,\n", "utf-8"),
        (ENGLISH.replace("Participant ", "Teilnehmer/in"), "utf-8"),
        ("а,б,в,г,д,е,ж,з,и,к,л,м,н\n" + ENGLISH.split("\n", 1)[1], "utf-8"),
    ],
)
def test_a_worksheet_reads_alike_in_any_form_and_language(tmp_path, text, encoding):
    roster = read(tmp_path, text, encoding)
    assert [(p.number, p.name, p.email, p.changed) for p in roster.people] == [
        ("7", "Zoë Early, Jr.", "early@example.org", datetime(2026, 5, 5, 9)),
        ("8", "Sample Absent", "absent@example.org", None),
    ]
    place, column = roster.column_for("any", [], None)
    assert (place, column.maximum) == (7, 10)


def test_a_gradebook_with_separate_names_and_a_posting_row(tmp_path):
    roster = read(
        tmp_path,
        "LastName;FirstName;ID;SIS Login ID;Section;Week (1) (12);Current Score\n"
        ";;;;;Manual Posting;\n    Points Possible;;;;;1.000,00;(read only)\n"
        'Early;"=""=1+1""";31;early;A;;\n',
    )
    assert [(p.number, p.name, p.login) for p in roster.people] == [("31", "Early, =1+1", "early")]
    place, column = roster.column_for("any", [], None)
    assert (place, column.title, column.maximum) == (5, "Week (1) (12)", 1000)


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("PK\3\4\0", "utf-8", "workbook, such as .xlsx"),
        ("", "utf-8", "is empty"),
        ("week,mark\n1,3\n2,4\n", "utf-8", "lists no students"),
        (ENGLISH.replace("Participant 8", "Participant 7"), "utf-8", "rows 2 and 3"),
        (ENGLISH.replace("Participant 8", "8"), "utf-8", "row 3"),
        (ENGLISH.replace('"6 May 2026, 9:00"', '"6 May'), "utf-8", "quotation mark"),
        (ENGLISH.replace("Sample Absent", "Absent, Sample"), "utf-8", "row 3"),
        ("Student,ID\nEarly,1.2E+07\n", "utf-8", "row 2"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(tmp_path, text, encoding, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text, encoding)


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 5 October 2026, 2:07 PM",
        "Monday, October 5, 2026, 2:07\u202fPM",
        "Montag, 5. Oktober 2026, 14:07",
        "lundi 5 octobre 2026, 14:07",
        "lundi 5 octobre 2026 à 14h07",
        "lunes, 5 de octubre de 2026, 2:07 p. m.",
        "segunda-feira, 5 out. 2026, 14:07",
        "dilluns, 5 d’octubre 2026, 14:07",
        "maanantai 5. lokakuuta 2026, 14.07",
        "понедельник, 5 октября 2026, 14:07",
        "ponedjeljak, 5. listopada 2026., 14:07",
        "2026年 10月 5日(月曜日) 14:07",
        "2026년 10월 5일 월요일, 오후 2:07",
        "05.10.2026 14:07",
        "2026-10-05 14:07",
        "Extension granted until: Monday, 5 October 2026, 2:07 PM",
    ],
)
def test_times_in_the_instructors_language(text):
    assert read_time(text) == datetime(2026, 10, 5, 14, 7)


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("5 May 2026, 12:07 AM", 0),
        ("5 May 2026, 12:07 PM", 12),
        ("5. Mai 2026 am 12:07", 12),
        ("2026년 5월 5일, 오전 12:07", 0),
    ],
)
def test_noon_and_midnight(text, hour):
    assert read_time(text) == datetime(2026, 5, 5, hour, 7)


@pytest.mark.parametrize(
    "text",
    ["-", "05/10/2026 14:07", "5 listopada 2026, 14:07", "31 April 2026, 9:00", "5 May 2026"],
)
def test_a_time_with_two_readings_or_none_is_not_guessed(text):
    assert read_time(text) is None
