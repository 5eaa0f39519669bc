"""What is shown of a written answer."""

import re
from html import unescape

import pytest
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from backtrail.running.cells import Cell
from backtrail_course.grading.cleaning import clean_prose

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAE="


def in_formgrader(source, attachments=None):
    return markdown2html_mistune(clean_prose(Cell("markdown", source, attachments=attachments)))


@pytest.mark.parametrize(
    "typed",
    [
        "A list<int> is shared when i<n and n>0.",
        "If i<n and sum>target we stop. <!-- really --> <script>x</script>",
        r"$a*b*c$ and $x_1 *y* \{z\}$, \(a *b* c\), $$a \\ b$$",
        "2*n*m, 2**n + 3**n, (a+b)*(c+d)*e, n!*n*2, __init__ and _x_",
        "moves[i](board) and ![tree](tree.png)",
        "[1]: Knuth",
        "The sum is\n> target, and depth\n>= n",
        "It is 2^n\n- k in all",
        "- Vague\n\n- 3 for aliasing",
        "a\n=\nb",
        "| a | b |\n|---|---|\n| |x| | lost |",
        "```it is shared\nx\n```",
    ],
)
def test_no_word_or_sign_is_lost(typed):
    assert unescape(re.sub("<[^>]*>", "", in_formgrader(typed))).strip() == typed


def test_markdown_is_still_laid_out():
    html = in_formgrader("1. **So**: *a* `b<c`\n2. [d](https://e.test/)\n\n```python\nf\n```")
    assert re.findall(r"<(\w+)", html) == "div ol li strong em code li a pre code".split()


@pytest.mark.parametrize(
    "source",
    [
        "![a](attachment:a%20(1).png)",
        "![a](attachment:a (1).png)",
        '<img width=9 src="attachment:a (1).png">',
        f"![a](data:image/png;base64,{PNG})",
        "long " * 5000 + "![a](attachment:a (1).png)",
    ],
    ids=range(5),
)
def test_a_pasted_picture_is_shown(source):
    attachments = {"a (1).png": {"image/png": [PNG[:8] + "\n", PNG[8:]]}, "odd": 3}
    assert f'<img src="data:image/png;base64,{PNG}"' in in_formgrader(source, attachments)


@pytest.mark.parametrize(
    ("attachments", "why"),
    [
        *((odd, "not in the notebook") for odd in (None, [1], {"a": 1}, {"a": {"image/png": [1]}})),
        ({"a": {"image/svg+xml": PNG}}, "not a PNG"),
        ({"a": {"image/png": '"><b>'}}, "not a PNG"),
        ({"a": {"image/png": "A" * 14_000_000}}, "10 MB"),
    ],
)
def test_an_odd_picture_is_named_and_the_words_stay(attachments, why):
    html = in_formgrader("See ![tree](attachment:a) here", attachments)
    assert re.search(f"See <em>.tree is not shown: .*{why}.*</em> here", html)
