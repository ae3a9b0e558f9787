"""Holds includes to the dependencies that CMakeLists.txt declares."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from cpp_tokens import Token, Violation

# How a heavy library's headers start, and the CMake target that a folder must link to include them.
_HEAVY_LIBRARIES = {
    "boost/": "Boost::",
    "openssl/": "OpenSSL::",
    "yaml-cpp/": "yaml-cpp::",
    "pcre2": "PkgConfig::pcre2",
    "sqlite3": "SQLite::",
    "libpq": "PkgConfig::pq",
    "CLI/": "CLI11::",
    "pugixml": "pugixml::",
    "zlib.h": "ZLIB::",
    "z3": "PkgConfig::z3",
}
_INCLUDE = re.compile(r'#\s*include\s*[<"]([^>"]+)[>"]')
_TESTS = "test"


def _folder_of(path: str) -> str:
    return path.partition("/")[0]


def check_no_std_regex(tokens: Sequence[Token]) -> Iterator[Violation]:
    for index, token in enumerate(tokens):
        included = _INCLUDE.match(token.text)
        in_std = [before.text for before in tokens[index - 2 : index]] == ["std", "::"]
        if (included and included[1] == "regex") or (in_std and "regex" in token.text):
            yield Violation(token.line, "std::regex overflows the stack on long input; use specs/pattern")


class IncludeRule:
    def __init__(self, cmake_lists: str, test_cmake_lists: str, files: Mapping[str, Sequence[Token]]) -> None:
        self._files = files
        self._declarations = dict(re.findall(r"^unrest_folder\((\w+)([^)]*)\)", cmake_lists, re.MULTILINE))
        self._declarations[_TESTS] = f"USES {' '.join(self._declarations)} PRIVATE {test_cmake_lists}"
        self._declarations["bench"] = "USES bots"

    def check(self, path: str) -> Iterator[Violation]:
        folder = _folder_of(path)
        if folder not in self._declarations:
            yield Violation(1, f"{folder} is not a folder of CMakeLists.txt")
            return
        for line, header in self._includes(path):
            if header in self._files and _folder_of(header) not in self._usable_from(folder):
                yield Violation(
                    line, f"{folder} may not use {_folder_of(header)}; see USES in CMakeLists.txt"
                )
            # A header of the same folder answers for itself, but another folder's may smuggle a library in.
            elif _folder_of(header) != folder:
                for library in sorted(self._libraries_behind(header, set())):
                    if _HEAVY_LIBRARIES[library] not in self._declarations[folder]:
                        yield Violation(line, f"{header} brings in {library}, which {folder} does not link")

    def _includes(self, path: str) -> Iterator[tuple[int, str]]:
        for token in self._files.get(path, ()):
            if match := _INCLUDE.match(token.text):
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[1]))
                yield token.line, beside if beside in self._files else posixpath.normpath(match[1])

    def _usable_from(self, folder: str) -> set[str]:
        uses = re.search(r"USES([a-z_\s]*)", self._declarations[folder])
        return {folder}.union(*map(self._usable_from, uses[1].split() if uses else ()))

    def _libraries_behind(self, header: str, seen: set[str]) -> set[str]:
        seen.add(header)
        libraries = {start for start in _HEAVY_LIBRARIES if header.startswith(start)}
        for _, inner in self._includes(header):
            if inner not in seen:
                libraries |= self._libraries_behind(inner, seen)
        return libraries
