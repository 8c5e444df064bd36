"""Text as people save and type it."""

import codecs
import re
import unicodedata

from . import limits
from .refusal import Refusal

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'"))
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise Refusal("That is larger than the limit of 5 MB.")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with Unix line ends."""
    check_size(len(data))
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a BOM, Latin text in UTF-16 shows as a zero in every other byte.
    head = data[:200]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[0::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    return "utf-8"


def storable(text: str) -> str:
    """Without the control characters that databases and spreadsheets refuse."""
    return _UNSTORABLE.sub("", text)


def tidy(text: str) -> str:
    """One line, single-spaced, with composed accents and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", storable(text))).split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or the kind of apostrophe."""
    return tidy(name).translate(_APOSTROPHES).casefold().replace(" ", "")


def fold(text: str) -> str:
    """Lower case without accents, for searching and for matching known words."""
    letters = unicodedata.normalize("NFD", tidy(text).translate(_APOSTROPHES).casefold())
    return _ACCENTS.sub("", letters)
