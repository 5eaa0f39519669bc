"""Aim the glossary's links at paragraphs, and write the sections out for search.js."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx

GLOSSARY = "glossary"


@dataclass
class Passage:
    """A paragraph that has words in bold."""

    url: str
    text: str
    bold: list[str]


@dataclass
class Section:
    """A heading and its text, down to the next heading of any level. Or a glossary entry."""

    url: str
    page: str
    heading: str
    text: str
    bold: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    explains: dict[str, Passage] = field(default_factory=dict)  # the glossary's terms, and where


class Book:
    def __init__(self) -> None:
        self.pages: dict[str, list[Section]] = {}

    def read(self, app: Sphinx, tree: nodes.document) -> None:
        name = app.env.docname
        self.pages[f"{name}.html"] = list(_sections(tree, app.builder.get_target_uri(name)))

    def link_glossary(self, app: Sphinx, tree: nodes.document, name: str) -> None:
        if name != GLOSSARY:
            return
        entries = self.pages[f"{GLOSSARY}.html"] = []
        for entry in tree.findall(nodes.definition_list_item):
            [term], [definition] = entry.findall(nodes.term), entry.findall(nodes.definition)
            url = f"{GLOSSARY}.html#{term['ids'][0]}"
            entries.append(Section(url, "Glossary", term.astext(), _text(definition)))
            for link in definition.findall(nodes.reference):
                sections = self.pages.get(unquote(link.get("refuri", "")), [])
                if found := _definition_of(term.astext(), sections):
                    section, passage = found
                    link["refuri"] = passage.url
                    section.explains[term.astext()] = passage

    def write(self, app: Sphinx, error: Exception | None) -> None:
        if not error:
            sections = [replace(one, passages=[]) for page in self.pages.values() for one in page]
            data = json.dumps(list(map(asdict, sections)))
            Path(app.outdir, "sections.js").write_text(f"var SECTIONS = {data};\n", "ascii")


def setup(app: Sphinx) -> None:
    book = Book()  # it sees every page, since the book is always built afresh
    app.connect("doctree-read", book.read)
    app.connect("doctree-resolved", book.link_glossary)
    app.connect("build-finished", book.write)


def _sections(tree: nodes.document, url: str) -> Iterator[Section]:
    page, taken = "", Counter[str](iter(tree.ids))
    for section in tree.findall(nodes.section):
        title, *parts = (part for part in section.children if not isinstance(part, nodes.section))
        body = list(_outside_folds(parts))
        address = f"{url}#{section['ids'][0]}" if page else url
        page = page or _text(title)
        bold = [_text(words) for part in body for words in part.findall(nodes.strong)]
        passages = list(_passages(body, url, taken))
        yield Section(address, page, _text(title), " ".join(map(_text, body)), bold, passages)


def _outside_folds(parts: list[nodes.Element]) -> Iterator[nodes.Element]:
    """Leave out hints and the answers to questions, which a search or a link would give away."""
    folds = 0
    for part in parts:
        markup = "".join(raw.astext() for raw in part.findall(nodes.raw))
        if not folds and "<details" not in markup:
            yield part
        folds += markup.count("<details") - markup.count("</details")


def _passages(body: list[nodes.Element], url: str, taken: Counter[str]) -> Iterator[Passage]:
    """Give each an id of its own."""
    for node in (each for part in body for each in part.findall(nodes.paragraph)):
        if bold := list(map(_text, node.findall(nodes.strong))):
            name = nodes.make_id(f"term-{bold[0]}")
            taken[name] += 1
            name += f"--{taken[name]}" * (taken[name] > 1)
            node["ids"].append(name)
            yield Passage(f"{url}#{name}", _text(node), bold)


def _text(node: nodes.Node) -> str:
    """Return the words in a node, less those of raw HTML, such as players and plots."""
    if isinstance(node, nodes.raw | nodes.comment | nodes.system_message):
        return ""
    if isinstance(node, nodes.Text):
        return str(node)
    words = ("" if isinstance(node, nodes.TextElement) else " ").join(map(_text, node.children))
    return words if isinstance(node, nodes.Inline) else " ".join(words.split())


def _definition_of(term: str, sections: list[Section]) -> tuple[Section, Passage] | None:
    """Return the first paragraph that has the term, or its plural, in bold."""
    plural = term.removesuffix("f") + "ves"
    forms = re.compile(rf"({re.escape(term)}(e?s)?|{re.escape(plural)})\W*", re.I)
    found = (
        (section, passage)
        for section in sections
        for passage in section.passages
        if any(forms.fullmatch(" ".join(words.split())) for words in passage.bold)
    )
    return next(found, None)
