"""The browser client's files. A path is only ever looked up in a table, and never on the disk."""

import gzip
import hashlib
import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from posixpath import dirname, normpath, splitext

import msgspec

from fowlplay_protocol.forms import FORMS, RECOMMENDED
from fowlplay_protocol.sentences import SENTENCES

# Not `mimetypes`, which on Windows can call a script plain text.
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_IMPORT = re.compile(r'^(?:import|}) .*?"(\.[^"]+)";\r?$', re.MULTILINE)


class WebFile:
    def __init__(self, name: str, body: bytes, caching: str) -> None:
        self.content_type, self.body, self.caching = _TYPES[splitext(name)[1]], body, caching

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


@cache
def web_files() -> dict[str, WebFile]:
    """Returns the files by path. All but the page have a hash of them all in their path.

    A browser can therefore keep them for ever, and never mixes modules of two releases.
    """
    bodies = dict(_read(files("fowlplay_web")))
    bodies["sentences.js"] = b"export default %s;" % msgspec.json.encode(SENTENCES)
    forms = msgspec.json.encode(RECOMMENDED), msgspec.json.encode(FORMS)
    bodies["forms.js"] = b"export const RECOMMENDED = %s;\nexport default %s;" % forms
    folder = f"static/{hashlib.sha256(repr(sorted(bodies.items())).encode()).hexdigest()[:12]}"

    def preloads(marker: re.Match[str]) -> str:
        """Without these, a browser would learn of each module only once it had the one before."""
        names = _imports(marker[1].split(), bodies)
        return "".join(f'<link rel="modulepreload" href="./{name}">' for name in names)

    page = re.sub("<!-- preload (.*) -->", preloads, bodies.pop("index.html").decode())
    for_ever = "public, max-age=31536000, immutable"
    table = {f"/{folder}/{name}": WebFile(name, body, for_ever) for name, body in bodies.items()}
    return table | {
        "/": WebFile("index.html", page.replace('"./', f'"{folder}/').encode(), "no-cache")
    }


def _read(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read(entry, f"{prefix}{entry.name}/")
        elif splitext(entry.name)[1] in _TYPES:
            yield prefix + entry.name, entry.read_bytes()


def _imports(first: list[str], bodies: dict[str, bytes]) -> list[str]:
    """Returns these modules and all that they import at once, directly or not."""
    found = list(first)
    for name in found:
        paths = (
            normpath(f"./{dirname(name)}/{to}") for to in _IMPORT.findall(bodies[name].decode())
        )
        found += [path for path in dict.fromkeys(paths) if path not in found]
    return found
