"""The part of a link that carries a situation or a scenario: its file, compressed."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import unquote

from wargame.core import limits
from wargame.errors import InputError
from wargame.files import documents
from wargame.files.documents import Document

FORMAT = 1
MOST_CHARACTERS = 8_000
MOST_IN_A_QUERY = MOST_CHARACTERS - 500
"""The rest is for the address in front."""
LONGEST = 1_000_000
"""After the # of a page's own address, which never goes to a server."""

_PARAMETER = re.compile(r"[?&]s(?:=([^&#]*)|$)")
# The last word shows that the link is whole, and stops a chat program trimming a final - or _.
_CODE = re.compile(r"(\d{1,6})\.([\w-]*)\.end", re.ASCII)
_AGAIN = "ask for it again, or for the file"


def encode(document: Document, longest: int = MOST_IN_A_QUERY) -> str:
    packed = zlib.compress(documents.to_toml(document).encode(), 9)
    code = f"{FORMAT}.{urlsafe_b64encode(packed).decode().rstrip('=')}.end"
    if len(code) > longest:
        raise InputError(
            f"This is too much for a link of {MOST_CHARACTERS:,} characters; send it as a file"
        )
    return code


def is_link(source: str) -> bool:
    """Whether the text is meant as a link, sound or not, and not as the name of a file."""
    return bool(re.search(r"://|\?s=|%3Fs%3D|^\d+\.eN[\w-]{20}", source[:MOST_CHARACTERS], re.I))


def carries_code(link: str) -> bool:
    return bool(_PARAMETER.search(_unwrapped(link)))


def decode(link: str, longest: int = MOST_CHARACTERS) -> Document:
    """The document in a link, or in its code alone. Nothing is fetched."""
    if len(link) > longest:
        raise InputError(f"is longer than the limit of {longest:,} characters; {_AGAIN}")
    text = _unwrapped(link)
    if found := _PARAMETER.search(text):
        text = found[1] or ""
    elif not re.match(r"\d+\.e", text):
        raise InputError('carries no situation, or is cut off; make one with "Copy link"')
    if (version := re.match(r"(\d{1,6})\.", text)) and int(version[1]) > FORMAT:
        raise InputError(f"is in format {version[1]}, from a newer wargame; upgrade to open it")
    if ".end" not in text:
        raise InputError(f'is cut off, for a whole one finishes with ".end"; {_AGAIN}')
    if not (code := _CODE.match(text)) or int(code[1]) != FORMAT:
        raise InputError(f"is corrupt; {_AGAIN}")
    return documents.parse(_unpacked(code[2]))


def _unwrapped(link: str) -> str:
    """Mail breaks long lines, and Binder and the login page each quote the address they lead to."""
    return unquote(unquote("".join(link.split())))


def _unpacked(letters: str) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(urlsafe_b64decode(f"{letters}=="), limits.FILE_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError(f"is corrupt; {_AGAIN}") from None
    if len(content) > limits.FILE_BYTES:
        raise InputError(f"unpacks to more than the limit of {limits.FILE_BYTES:,} bytes")
    if not stream.eof or stream.unused_data:
        raise InputError(f"is corrupt; {_AGAIN}")
    return content
