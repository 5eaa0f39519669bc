"""What a question with points adds to a plan's digests. A plan with none gets nothing from here."""

import ast
from collections.abc import Collection

from backtrail_course.building.exam_keys import ChoiceKey
from backtrail_course.grading.digests import cell_essence, digest, judging_essence, kit_names
from backtrail_course.grading.judging_code import LIBRARY
from backtrail_course.grading.questions.asked import AskedQuestion

_JUDGE = "backtrail_course.grading.questions.judge.AnswerJudge"


def instructors_part(asked: AskedQuestion) -> list[object]:
    """Return what the instructor controls. Any text in their own code may be part of a rule."""
    if isinstance(asked.key, ChoiceKey):
        return [asked.key.right, asked.key.choices]
    own = asked.files if asked.is_own else {}
    data = {name: digest(content) for name, content in own.items() if not name.endswith(".py")}
    code = list(map(cell_essence, asked.sources if own else []))
    return [sorted(asked.pool.fingerprints), code, data]


def installations_part(questions: Collection[AskedQuestion]) -> tuple[str, frozenset[str]]:
    """Return a digest of the rules that Backtrail brings, and their ways into its other code."""
    if not questions:
        return "", frozenset()
    folder = LIBRARY / "backtrail_course" / "by_hand"
    ours = [path.read_text("utf-8") for path in sorted(folder.glob("*.py"))]
    ours += [source for each in questions if not each.is_own for source in each.sources]
    theirs = [source for each in questions if each.is_own for source in each.sources]
    essence = " ".join(judging_essence(ast.parse(source)) for source in ours)
    return digest(essence.encode()), kit_names([], ours + theirs) | {_JUDGE}
