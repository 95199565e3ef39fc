"""The files that the package index has of each package, with the day on which each was uploaded."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import httpx2
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version as Release

from wizard.catalog.pins import Pin
from wizard.errors import DownloadFailed
from wizard.i18n import _
from wizard.plan.lock_file import is_file_name
from wizard.setup.index_pages import JSON_PAGE
from wizard.setup.sources import Sources
from wizard.setup.wheel_tags import best_wheel

_AT_ONCE = 6


@dataclass(frozen=True)
class Platform:
    """The Python and the system that files must suit."""

    python: str
    """With its third number, on which some packages insist."""
    tags: tuple[str, ...]
    """The system's wheel tags, the best first."""

    def best_wheel(self, files: Iterable[str]) -> str | None:
        return best_wheel(files, Release(self.python).release, self.tags)


@dataclass(frozen=True)
class IndexFile:
    """A wheel or a source archive on the index."""

    file: str
    version: Release
    sha256: str
    size: int
    day: str
    """As YYYY-MM-DD. Empty, as the size is 0, where a mirror does not say."""
    requires_python: str
    is_yanked: bool

    @property
    def is_wheel(self) -> bool:
        return self.file.endswith(".whl")

    @property
    def is_compiled(self) -> bool:
        return self.is_wheel and not self.file.endswith("-any.whl")

    def suits(self, platform: Platform) -> bool:
        if self.is_wheel and platform.best_wheel([self.file]) is None:
            return False
        try:
            return SpecifierSet(self.requires_python).contains(platform.python)
        except InvalidSpecifier:  # installers ignore such a limit too
            return True


class Index:
    """Reads each package's page once."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._pages: dict[str, list[IndexFile]] = {}

    def read_ahead(self, names: Iterable[str]) -> None:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            list(pool.map(self.files, set(names)))

    def files(self, name: str) -> list[IndexFile]:
        """List a package's files; none where the index does not know it."""
        if name not in self._pages:
            with self._sources.asking("index"):
                self._pages[name] = list(_usable_files(name, self._records(name)))
        return self._pages[name]

    def pin(self, name: str, version: str, platform: Platform) -> Pin | None:
        """Pin the best wheel of a version, or else its source. None where there is neither."""
        wanted = Release(version)
        files = {each.file: each for each in self.files(name) if each.version == wanted}
        wheel = platform.best_wheel(file for file, each in files.items() if each.is_wheel)
        file = wheel or min((file for file, each in files.items() if not each.is_wheel), default=None)
        if file is None:
            return None
        pin = Pin("tensorflow", name, version, file, files[file].sha256, files[file].size)
        with self._sources.asking("index"):
            if not pin.sha256:
                raise DownloadFailed(_("The mirror gives no checksum for {file}. Try without it.").format(file=file))
            return pin if pin.size else replace(pin, size=self._size_of(pin))

    def _size_of(self, pin: Pin) -> int:
        with self._sources.client.stream("GET", self._sources.address_of(pin)) as response:
            return int(response.raise_for_status().headers.get("Content-Length", 0))

    def _records(self, name: str) -> Sequence[dict[str, Any]]:
        headers = {"Accept": f"{JSON_PAGE}, text/html;q=0.1"}
        try:
            response = self._sources.pages.get(f"{self._sources.index}{name}/", headers=headers)
        except httpx2.HTTPStatusError as error:
            if error.response.status_code == httpx2.codes.NOT_FOUND:
                return []
            raise
        if response.headers.get("Content-Type", "").startswith(JSON_PAGE):
            return list(response.json()["files"])
        page = _HtmlPage()
        page.feed(response.text)
        return page.records


class _HtmlPage(HTMLParser):
    """Collects the links of a page, in the form that the index's JSON has. unearth leaves the days out."""

    def __init__(self) -> None:
        super().__init__()
        self.records: list[dict[str, Any]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "a":
            return
        link = dict(attrs)
        address = urlsplit(link.get("href") or "")
        record = {
            "filename": unquote(address.path.rpartition("/")[2]),
            "hashes": {kind: values[0] for kind, values in parse_qs(address.fragment).items()},
            "requires-python": link.get("data-requires-python"),
            "upload-time": link.get("data-upload-time"),
            "yanked": "data-yanked" in link,
        }
        self.records.append(record)


def _usable_files(name: str, records: Iterable[dict[str, Any]]) -> Iterator[IndexFile]:
    for record in records:
        file = record["filename"]
        try:
            named, version = parse_wheel_filename(file)[:2] if file.endswith(".whl") else parse_sdist_filename(file)
        except ValueError:  # an egg, an installer, or a version of the old kind
            continue
        # A hyphen in an old version, as in thop-0.0.22-1906241147, would make the rest of it a part of the name.
        if is_file_name(file) and named == canonicalize_name(name):
            yield IndexFile(
                file=file,
                version=version,
                sha256=record["hashes"].get("sha256", ""),
                size=record.get("size") or 0,
                day=(record.get("upload-time") or "")[:10],
                requires_python=record.get("requires-python") or "",
                is_yanked=bool(record.get("yanked")),
            )
