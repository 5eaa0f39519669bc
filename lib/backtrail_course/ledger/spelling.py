"""Compare names and ids however they are spelt, and make file names of them."""

import re
import unicodedata

_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_DEVICE = r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))"  # names that Windows keeps for itself


def letters(text: str) -> str:
    """Return what is left of a name or a label, however it is spaced, punctuated and cased."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _plain(text: str) -> str:
    apart = unicodedata.normalize("NFKD", re.sub("['’]", "", text.casefold()).translate(_STROKED))
    return "".join(each for each in apart if not unicodedata.combining(each))


def words(text: str) -> list[str]:
    """Return the words, without case, accents or a long number's zeros. O'Brien is one word."""
    found = re.findall(r"[a-z0-9]+|[^\W_a-z0-9]+", _plain(text))
    return [re.sub(r"^0+(?=\d{4,}$)", "", word) for word in found]


def safe_name(name: str) -> str:
    """Return a file name that Linux, macOS and Windows all accept."""
    name = "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))
    name = re.sub(r'[<>:"|?*]|[. ]$', "_", name)
    return re.sub(_DEVICE, "_", name.encode()[-200:].decode(errors="ignore"))


def slug(text: str) -> str:
    """Return the text in lower-case ASCII, fit to be a student's id and folder."""
    plain = _plain(text).encode("ascii", "ignore").decode()
    return safe_name(re.sub(r"[^a-z0-9._]+", "-", plain)[:40].strip("-._"))
