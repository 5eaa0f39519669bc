"""The book's landing page and glossary, which speak only of the chapters that it holds."""

import re
from collections.abc import Sequence

from backtrail import catalog
from backtrail.tracing.recording import Recording
from backtrail.views.player.embedding import Embedding
from backtrail_course.authoring.built_in import defaults, lessons
from backtrail_course.authoring.locations import CHAPTERS
from backtrail_course.building.released import chapter_behind, opening
from backtrail_course.publishing.chapter_page import ChapterPage
from backtrail_course.publishing.live.page_data import progress_place
from backtrail_course.publishing.prose import page

BOOK = CHAPTERS / "book"


def front_pages(pages: Sequence[ChapterPage], is_live: bool) -> dict[str, str]:
    ours = {each.name for each in pages if chapter_behind(each.notebook)}
    glossary = _glossary(ours)
    is_whole = ours >= {each.id for each in lessons()}
    cover = defaults("cover")
    landing = page(
        "index.md",
        cover=_cover(**cover) if cover["chapter"] in ours else "",
        route=page(BOOK / "route.md") if is_whole else "",
        reading=page(BOOK / "reading.md") if glossary else "",
        map="\n".join(_card(each, is_live) for each in pages),
        buttons=page("buttons-live.md" if is_live else "buttons.md", first=pages[0].name),
        contents="\n".join(each.name for each in pages),
    )
    return {"index.md": landing, **({"glossary.md": glossary} if glossary else {})}


def _cover(chapter: str, recording: str) -> str:
    catalog.begin(chapter)
    search = Recording.from_json(catalog.frozen(recording))
    first_undo = [step.kind for step in search.steps].index("undo")
    return page(BOOK / "cover.md", player=Embedding(search, first_undo - 1).element())


def _card(chapter: ChapterPage, is_live: bool) -> str:
    numbered = re.fullmatch(r"(\d{1,2})\. (.+)", chapter.title)
    count = len(chapter.exercises)
    time = re.split("[,.:;]", opening(chapter.notebook, "Time"))[0]
    return page(
        "card.md",
        page=chapter.name,
        number=f'<span class="number">{numbered[1]}</span>' if numbered else "",
        title=re.sub(r"[][]", r"\\\g<0>", numbered[2] if numbered else chapter.title),
        goal=opening(chapter.notebook, "Goal"),
        facts=" · ".join(filter(None, [f"{count} exercise{'s' * (count != 1)}", time])),
        progress=progress_place(chapter) if is_live else "",
    )


def _glossary(published: set[str]) -> str:
    """The entries that the published chapters explain, or "" if there are none."""
    head, _, body = page(BOOK / "glossary.md").partition("```{glossary}\n")
    entries = body.removesuffix("```\n").split("\n\n")
    kept = [each for each in entries if any(f"]({name}.ipynb)" in each for name in published)]
    terms = {each.partition("\n")[0] for each in kept}
    text = re.sub(r"\{term\}`(.+?)`", lambda m: m[0] if m[1] in terms else m[1], "\n\n".join(kept))
    return text and f"{head}```{{glossary}}\n{text}\n```\n"
