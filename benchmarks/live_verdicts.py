"""Every kept right answer, Watch button and lesson cell of the live book, in Pyodide under Node.

Name chapters to run only those.
"""

import sys
from pathlib import Path

from backtrail_course.authoring.answers import source_of
from backtrail_course.authoring.built_in import lessons
from backtrail_course.publishing.live.toolbox import toolbox

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from under_node import Page, replies_to


def main(only: list[str]) -> int:
    failures = 0
    for lesson in (each for each in lessons() if each.id in only or not only):
        page, asked = Page(lesson), []
        for exercise in lesson.exercises:
            for variant in [None, *exercise.right]:
                label = f"{exercise.name}, {variant.label if variant else 'reference'}"
                edit = {exercise.name: source_of(exercise, variant)}
                asked += [("check", label, each) for each in page.checks(exercise.name, **edit)]
            asked.append(("watch", exercise.name, page.watch(exercise.name)))
        for key in (plan["key"] for plan in page.plans if plan["role"] == "lesson"):
            asked.append(("cell", page.sources[key][:60], page.run(key)))
        replies = replies_to(toolbox(), [request for *_, request in asked], 3600)
        for (kind, label, _), reply in zip(asked, replies, strict=True):
            shown = [each.get("status", each["kind"]) for each in reply["outputs"]]
            remarks = [each["text"] for each in reply["outputs"] if each["kind"] == "remark"]
            is_right = {
                "check": shown == ["passed"],
                "watch": shown == ["choices", "player"],
                "cell": not any(text.startswith("This choice") for text in remarks),
            }[kind]
            if not (is_right and reply["ok"]):
                failures += 1
                print(f"  WRONG {kind} {label!r}: {str(reply['outputs'])[-700:]}")
        answers = len({label for kind, label, _ in asked if kind == "check"})
        cells = sum(kind == "cell" for kind, *_ in asked)
        seconds, slowest = max((r["seconds"], a[1]) for a, r in zip(asked, replies, strict=True))
        print(
            f"{lesson.id}: {answers} right answers, {len(lesson.exercises)} Watch buttons, "
            f"{cells} lesson cells; slowest {seconds:.1f} s, {slowest!r}",
            flush=True,
        )
    print(f"{failures} went wrong")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
