import re

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from backtrail_course.building.folds import hints, with_questions, without_answers


def test_a_question_is_set_apart_from_the_paragraph_after_it():
    text = with_questions("```{question}\nWhy?\n[x] So\nGood.\n[ ] No\nBad.\n```\n\nOnward.")
    page = BeautifulSoup(MarkdownIt().render(text), "html.parser")
    question, after = page.find_all(recursive=False)
    assert question.name == "blockquote" and question.p.text == "Predict. Why?"
    assert [each.text for each in question.select("details > summary")] == ["So", "No"]
    assert after.text == "Onward."


def test_an_exam_loses_the_answers_and_hints_of_an_early_master_too():
    question = with_questions("```{question}\nWhy?\n[x] So\nGood.\n[ ] No\nBad.\n```")
    text = f"{question}\n\nA task.\n\n{hints(['First.', 'Second.'])}\n\nOnward."
    early = re.sub("<details .*>", "<details>", text).replace("Right.", "Yes.")
    page = BeautifulSoup(MarkdownIt().render(without_answers(early, False)), "html.parser")
    assert page.text.split() == ["Predict.", "Why?", "So", "No", "A", "task.", "Onward."]
