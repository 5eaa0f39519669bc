"""Tell whose a file is from a whole folder name or file name. A part of one is only a hint."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from backtrail_course.ledger.spelling import words
from backtrail_course.lms.archives import MOST_PATH_CHARACTERS, Entry
from backtrail_course.lms.files.layouts import DATE, Filed
from backtrail_course.lms.files.name_index import MOST_WORDS, NameIndex, Owner, is_short

CODE = re.compile(r"\.(ipynb|py|zip)", re.IGNORECASE)
_MORE_DATES = re.compile(r"\(\d\d?\)|(?<!\d)20\d\d[01]\d[0-3]\d(?!\d)")
# What anybody may call a file, whoever has that login.
_ANYBODYS = """answer answers code copy done draft final fixed home homework hw last late latest
main mine new notebook old readme revised solution solutions src submission test tests untitled
updated work""".split()


class _Naming(NamedTuple):
    owner: Owner | None
    is_firm: bool = False  # by a name that is whole, and neither short nor anybody's
    is_folder: bool = False


def by_pattern(names: Mapping[str, list[str]], index: NameIndex, among: int) -> dict[str, Owner]:
    """Return owners by name, where over half of `among` names have the same words round them."""
    patterns: dict[tuple[tuple[str, ...], ...], dict[str, Owner]] = defaultdict(dict)
    for name, said in names.items():
        for start, stop, found in index.runs(said[: 3 * MOST_WORDS]):
            if len(found) == 1:
                patterns[tuple(said[:start]), tuple(said[stop:])][name] = min(found)
    for (head, tail), owners in sorted(patterns.items(), key=lambda each: -len(each[1]))[:1]:
        sharing = [
            said
            for said in map(tuple, names.values())
            if said[: len(head)] == head and said[len(said) - len(tail) :] == tail
        ]
        if len(set(owners.values())) > 1 and 2 * len(sharing) > among:
            return owners
    return {}


class PathReader:
    """Sorts the files that no LMS has named."""

    def __init__(self, index: NameIndex, titles: Collection[str]) -> None:
        """`titles` are the names of the assignment and its files, which name nobody."""
        spaced = {" ".join(words(title.partition(".")[0])) for title in titles} - {""}
        self.index, self.titles = index, sorted(spaced, key=len, reverse=True)

    def sort(self, entries: list[Entry]) -> list[tuple[Filed, Owner | None]]:
        found = self._in_folder(entries, 0)
        files = []
        for entry in entries:
            parts = entry.parts
            depth = next(n for n in range(1, len(parts) + 1) if "/".join(parts[:n]) in found)
            unit = "/".join(parts[:depth])
            files.append(
                (Filed(entry, unit, "/".join(parts[depth:] or parts[-1:])), found[unit].owner)
            )
        return files

    def without_titles(self, text: str) -> str:
        spaced = f" {' '.join(words(text))} "
        for title in self.titles:
            spaced = spaced.replace(f" {title} ", " ")
        return spaced

    def _in_folder(self, entries: list[Entry], depth: int) -> dict[str, _Naming]:
        """Return whose each thing is, by path, if this folder holds different students' work."""
        children = defaultdict(list)
        for entry in entries:
            children["/".join(entry.parts[: depth + 1])].append(entry)
        folders = {p for p, inner in children.items() if any(e.parts[depth + 1 :] for e in inner)}
        found = self._side_by_side({p: _stem(p, p in folders) for p in children}, folders, depth)
        has_students = any(each.owner for each in found.values())
        for path in (each for each in folders if len(each) < MOST_PATH_CHARACTERS // 2):
            inside, (owner, is_firm, _) = self._in_folder(children[path], depth + 1), found[path]
            named = {each.owner for each in inside.values() if each.owner}
            firm = {each.owner for each in inside.values() if each.owner and each.is_firm}
            if owner and is_firm and not (owner.team and len(firm) > 1):
                if not all(self.index.is_within(each, owner) for each in firm):
                    found[path] = _Naming(None)
                continue
            if len(firm if has_students else named) < 2:
                hinted = self.index.suggested(_stem(path, True))
                if owner or (hinted and firm <= hinted):
                    continue
                if (
                    has_students or hinted
                ):  # it may be a stranger's, so a file's name in it is only a hint
                    if not any(self.index.suggested(each.removeprefix(path)) for each in inside):
                        continue
                    inside = {
                        p: n if n.is_firm and n.is_folder else _Naming(None)
                        for p, n in inside.items()
                    }
            del found[path]
            found |= inside
        return found

    def _side_by_side(
        self, names: dict[str, str], folders: set[str], depth: int
    ) -> dict[str, _Naming]:
        """Return whom the names of the things in one folder mean, by path."""
        owners = {path: self._named(name) for path, name in names.items()}
        work = [path for path in names if path in folders or CODE.search(path.rpartition("/")[2])]
        unnamed = {path: words(DATE.sub(" ", names[path])) for path in work if not owners[path]}
        patterned = by_pattern(unnamed, self.index, len(work))
        owners |= patterned
        is_class, found = len(set(owners.values()) - {None}) > 1, {}
        for path, owner in owners.items():
            said, is_folder = words(names[path]), path in folders
            common = (self.index.owner(word) for word in said if word in _ANYBODYS)
            is_slight = is_short(said) or "".join(said) in _ANYBODYS
            is_lone = is_slight and depth > 0 and not (is_class and is_folder)
            if is_lone or (not is_folder and owner in common):
                owner = None
            found[path] = _Naming(owner, not is_slight and path not in patterned, is_folder)
        return found

    def _named(self, name: str) -> Owner | None:
        """Return whom the name means: as it is, or less the assignment's name and a date."""
        undated = DATE.sub(" ", name)
        rests = (name, undated, _MORE_DATES.sub(" ", undated))
        for text in (name, *map(self.without_titles, rests)):
            if self.index.meant(words(text)) and (text is name or not is_short(words(text))):
                return self.index.owner(text)
        return None


def _stem(path: str, is_folder: bool) -> str:
    name = path.rpartition("/")[2]
    return name if is_folder else re.sub(r"(\.(ipynb|py))?\.[a-z]\w{0,4}$", "", name, flags=re.I)
