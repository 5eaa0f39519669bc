"""Questions with points on Gradescope."""

import json
import shutil


def test_only_what_was_read_shows_before_the_due_date(quiz, container):
    container.build(quiz, "quiz", marks="visible")
    carried = (path for path in container.folder.rglob("*") if path.is_file())
    assert not any(quiz.course.seed.encode() in path.read_bytes() for path in carried)
    own = quiz.pool.fingerprint_for
    sid = next(each for n in range(99) if own(each := str(n)) != own("other"))
    (container.folder / "submission_metadata.json").write_text(
        json.dumps({"users": [{"sid": sid}]})
    )
    slipped = quiz.answer("other", quiz.moves("other")[:-1])
    container.submit(quiz.sit("other", choice="A", rising=slipped))
    shutil.rmtree(quiz.root)

    results = container.grade()
    tests = {each["name"]: each for each in results["tests"]}
    assert 4 < tests["rising"]["score"] < 5 and tests["pick"]["score"] == 0
    assert results["score"] == round(4 + tests["rising"]["score"], 6)
    assert "Not *that* one." in tests["pick"]["output"]
    assert tests["rising"]["visibility"] == tests["pick"]["visibility"] == "after_due_date"
    assert tests["rising (whose puzzle)"]["visibility"] == "hidden"
    board = tests["rising (your first slip, on the board)"]
    assert board["visibility"] == "after_due_date" and "image/png;base64,iVBOR" in board["output"]
    receipt = tests["pick (your answer, as it was read)"]
    assert (receipt["status"], receipt["visibility"]) == ("passed", "visible")
    assert receipt["output"].startswith("Choice A.")
