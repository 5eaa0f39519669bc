"""How often are programs alike by chance, and how many disguised copies are found?

Usage: python benchmarks/copying.py FOLDER [STUDENTS]
FOLDER holds search.json and remove_extras.json: programs by students of the National University of
Singapore, from Hu, Ahmed, Mechtaev, Leong and Roychoudhury (ASE 2019). Only the correct ones are
used. They have no labels for copying and no authors, and one student's attempts may be there many
times. So programs with the very same text count once, and every match that remains is called false.

The least size was chosen on `search` alone: the next ten above its largest match.
STUDENTS, 2000 by default, is the size of a made-up class in which one in ten is a disguised copy.
"""

import ast
import json
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lesson
from backtrail_course.copying.fingerprints import Codebase, words_in
from backtrail_course.copying.leads import LEAST_WORDS, compare_class
from backtrail_course.grading.plan import make_plan
from backtrail_course.ledger.people import Student
from backtrail_course.starting.folders import make_course

CHAPTER = "04-tutorial"
SIZES = sorted({0, 20, 30, LEAST_WORDS})


def disguised(source: str, function: str, rng: Random) -> str:
    """Return a copy with new names, hints, docstrings, comments, order, layout and a print."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)} | {n.name for n in functions}
    new = {name: f"v{rng.getrandbits(40):x}" for name in sorted(bound - {function})}
    for node in nodes:
        for label in ("id", "name", "arg"):
            if not isinstance(node, ast.keyword) and getattr(node, label, None) in new:
                setattr(node, label, new[getattr(node, label)])
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [new.get(name, name) for name in node.names]
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in {*new, function}:
            for word in node.keywords:
                word.arg = new.get(word.arg or "", word.arg)
    for each in functions:
        for parameter in each.args.args:
            parameter.annotation = None if parameter.annotation else ast.Name("object")
        each.body[: bool(ast.get_docstring(each))] = [ast.Expr(ast.Constant("My own work."))]
    if len({each.name for each in functions}) == len(functions):  # else the last one counts
        tree.body.sort(key=lambda node: rng.random() * isinstance(node, ast.FunctionDef))
    lines = ast.unparse(tree).replace("    ", "\t").split("\n")
    return "\n# a remark\n\n".join([*lines, f"print({function})"])


def measured(source: str, function: str) -> tuple[str, int]:
    answer = Codebase([source], [function]).answer(function)
    return answer.digest, words_in([answer], Counter())


def print_matches(title: str, programs: list[tuple[str, int]]) -> None:
    counts = Counter(programs)
    largest = max((words for (_, words), n in counts.items() if n > 1), default=0)
    print(f"{title}: {len(programs)} programs; the largest match has {largest} words")
    for least in SIZES:
        compared = [n for (_, words), n in counts.items() if words >= least]
        sets = [n for n in compared if n > 1]
        print(f"  from {least:2} words: {sum(compared)} compared, {sum(sets)} in {len(sets)} leads")


def learners(folder: Path, rng: Random) -> None:
    columns = []
    for name in ("search", "remove_extras"):
        attempts = list(json.loads((folder / f"{name}.json").read_bytes())["correct"].values())
        texts = list(dict.fromkeys(attempts))
        programs = [measured(text, name) for text in texts]
        print_matches(f"{name}, each text once", programs)
        print_matches(f"{name}, with repeated texts", [measured(text, name) for text in attempts])
        copies = [measured(disguised(text, name, rng), name) for text in texts]
        same = [copy for copy, program in zip(copies, programs, strict=True) if copy == program]
        long_enough = sum(words >= LEAST_WORDS for _, words in same)
        print(f"{name}, disguised: {len(same)} of {len(texts)} match, {long_enough} make a lead\n")
        columns.append(rng.sample(programs, len(programs)))
    pairs = [(a + b, m + n) for (a, m), (b, n) in zip(*columns, strict=False)]
    print_matches("both exercises, paired at random into hand-ins", pairs)


def made_up_class(size: int, rng: Random) -> None:
    """Each original draws its answers from the right and wrong ones that the chapter keeps."""
    chapter = lesson(CHAPTER)
    kept = {
        e.name: [source_of(e, v) for v in (None, *e.right, *e.wrong)] for e in chapter.exercises
    }
    with TemporaryDirectory() as scratch:
        course = make_course(Path(scratch), [chapter])
        blank = (course.folder("release", CHAPTER) / f"{CHAPTER}.ipynb").read_bytes()
        answers: dict[str, str] = {}
        for number in range(size):
            folder = course.folder("submitted", CHAPTER, str(number))
            folder.mkdir(parents=True)
            if number % 10 == 9:  # copies the one before, into a Python file
                cells = [disguised(source, name, rng) for name, source in answers.items()]
                text = "\n".join(rng.sample(cells, len(cells)))
                (folder / "mine.py").write_text(text, "utf-8", newline="\r\n")
                continue
            answers, notebook = {n: rng.choice(each) for n, each in kept.items()}, json.loads(blank)
            for cell in notebook["cells"]:
                name = cell["metadata"].get("nbgrader", {}).get("grade_id")
                cell["source"] = answers.get(name, cell["source"])
            (folder / f"{CHAPTER}.ipynb").write_text(json.dumps(notebook))
        plan, seconds = make_plan(course, CHAPTER), []
        for count in (0, size // 10, size):  # the first only loads the solutions
            start = time.process_time()
            leads = compare_class(course, plan, (Student(str(n)) for n in range(count)), {}).leads
            seconds.append(time.process_time() - start)
    sets = [{int(team[0].id) for team in lead.hand_ins} for lead in leads if lead.hand_ins[1:]]
    found = sum(any({n - 1, n} <= each for each in sets) for n in range(9, size, 10))
    print(f"\n{CHAPTER}, {size} hand-ins: {found} of {size // 10} copies found, {len(sets)} sets")
    print(
        f"  {seconds[2]:.1f} s, which is {seconds[2] / seconds[1]:.1f} times a tenth of the class"
    )


if __name__ == "__main__":
    learners(Path(sys.argv[1]), Random(0))
    made_up_class(int(sys.argv[2]) if sys.argv[2:] else 2000, Random(0))
