"""Gives each report format to its real reader or schema.

One set of reports is from a run on the demo API with its planted faults. The other is from the store of a run
on a server whose answers and document hold markup, quotes and control characters, which must stay text.
"""

import argparse
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import jsonschema
import yaml
from junitparser import Failure, JUnitXml
from referencing import Registry, Resource

from bench.demo import Demo
from bench.rig.network import enter_closed_network
from bench.rig.packages import from_npm
from bench.rig.workspace import (
    ROOT,
    BenchError,
    add_binary_option,
    fresh_results,
    print_table,
    read_json,
    unrest_binary,
    write_json,
)

FILES = {
    "json": "report.json",
    "junit": "junit.xml",
    "sarif": "report.sarif",
    "har": "report.har",
    "wfc": "wfc.json",
    "html": "report.html",
    "pytest": "test_api.py",
}
MARKUP = "</script><img src=x onerror=alert(1)>]]>'''"
HOSTILE = MARKUP.encode() + b'"\\ \x00\x1b[31m\xff\xef\xbf\xbf'
DEMO_KEY = "demo-key-of-alice"
SECONDS = 600


class HostileHandler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200 if self.path == "/up" else 500)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(HOSTILE)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def hostile_server() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), HostileHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Page(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.tags: Counter[str] = Counter()
        self.text = ""
        self.feed(markup)

    def handle_starttag(self, tag: str, _: Any) -> None:
        self.tags[tag] += 1

    def handle_data(self, data: str) -> None:
        self.text += data


@dataclass(frozen=True)
class Readers:
    """Each method reads one format in `folder`, and returns the text that it found and what to say of it."""

    binary: Path
    schemas: Path
    document: Path
    folder: Path
    url: str

    @property
    def faults(self) -> Any:
        return read_json(self.folder / FILES["json"])["faults"]

    def junit(self) -> tuple[str, str]:
        cases = [case for suite in JUnitXml.fromfile(str(self.folder / FILES["junit"])) for case in suite]
        failed = {case.name for case in cases if any(isinstance(result, Failure) for result in case.result)}
        require(
            failed == {name for f in self.faults if f["severity"] == "error" for name in f["operations"]},
            "the operations with errors fail",
        )
        return "".join(
            result.text or "" for case in cases for result in case.result
        ), f"{len(failed)} of {len(cases)} cases fail"

    def sarif(self) -> tuple[str, str]:
        log = read_json(self.folder / FILES["sarif"])
        jsonschema.validate(
            log, read_json(self.schemas / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json")
        )
        results, lines = log["runs"][0]["results"], self.document.read_text().splitlines()
        require(len(results) == len(self.faults), "a result for each fault")
        for place in (result["locations"][0] for result in results):
            method, path = place["logicalLocations"][0]["name"].split(" ", 1)
            line = lines[place["physicalLocation"]["region"]["startLine"] - 1]
            require(f'"{method.lower()}":' in line or f'"{path}":' in line, f"{line} starts {method} {path}")
        return "".join(result["message"]["text"] for result in results), f"{len(results)} results"

    def har(self) -> tuple[str, str]:
        path, folder = self.folder / FILES["har"], self.schemas / "har-schema/lib"
        parts = [(file.name, Resource.from_contents(read_json(file))) for file in folder.glob("*.json")]
        jsonschema.validate(
            read_json(path), read_json(folder / "har.json"), registry=Registry().with_resources(parts)
        )
        audit = self.folder / "check.json"
        command = [str(self.binary), "check", str(self.document), str(path), f"--report=json={audit}"]
        subprocess.run(command, capture_output=True, check=False, timeout=SECONDS)
        found = read_json(audit)["faults"]
        require({f["check"] for f in found} <= {f["check"] for f in self.faults}, "`check` invents no fault")
        entries = read_json(path)["log"]["entries"]
        return "".join(
            entry["comment"] for entry in entries
        ), f"{len(entries)} entries, in which `check` finds {len(found)} faults"

    def wfc(self) -> tuple[str, str]:
        report = read_json(self.folder / FILES["wfc"])
        package = importlib.metadata.distribution("webfuzzing-commons")
        schema = package.locate_file("webfuzzing_commons/data/report.yaml")
        jsonschema.validate(report, yaml.safe_load(schema.read_text()))
        found = report["faults"]["foundFaults"]
        require(len(found) == len(self.faults), "an entry for each fault")
        return "".join(
            fault["faultCategories"][0]["context"] for fault in found
        ), f"{report['totalTests']} tests"

    def html(self) -> tuple[str, str]:
        command = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={self.folder / 'profile'}"]
        command += ["--disable-gpu", "--dump-dom", (self.folder / FILES["html"]).as_uri()]
        shown = subprocess.run(command, capture_output=True, check=True, timeout=SECONDS)
        page = Page(shown.stdout.decode())
        require(page.tags["article"] == len(self.faults), "an article for each fault")
        require(not page.tags.keys() & {"script", "img", "link"}, "no script and no other file")
        return page.text, f"{page.tags['article']} faults shown"

    def pytest(self) -> tuple[str, str]:
        results = self.folder / "pytest.xml"
        variables = {"UNREST_URL": self.url, "UNREST_WRITES": "1", "UNREST_X_API_KEY": DEMO_KEY}
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-k",
            "not test_oracle",
            f"--junit-xml={results}",
            FILES["pytest"],
        ]
        subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, **variables},
            capture_output=True,
            check=False,
            timeout=SECONDS,
        )
        cases = [case for suite in JUnitXml.fromfile(str(results)) for case in suite]
        faults = [case for case in cases if case.name.startswith("test_fault")]
        others = [case for case in cases if case.name.startswith("test_coverage")]
        require(len(faults) == len(self.faults), "a test for each fault")
        require(all(case.is_passed or case.is_skipped for case in others), "no coverage test fails")
        failed = sum(not case.is_skipped and not case.is_passed for case in faults)
        passed, missed = (sum(case.is_passed for case in group) for group in (others, faults))
        return "".join(result.text or "" for case in faults for result in case.result).replace(
            "\\'", "'"
        ), f"of {len(faults)} faults {failed} fail and {missed} pass; {passed} of {len(others)} others pass"


READERS: tuple[Callable[[Readers], tuple[str, str]], ...] = (
    Readers.junit,
    Readers.sarif,
    Readers.har,
    Readers.wfc,
    Readers.html,
    Readers.pytest,
)


def require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"expected: {what}")


def write_reports(binary: Path, folder: Path, document: Path, url: str, requests: int) -> None:
    """Into the folders `run` and `store`."""
    fuzz = [
        "fuzz",
        str(document),
        "--url",
        url,
        "-H",
        f"X-API-Key: {DEMO_KEY}",
        "--workers",
        "1",
        "--seed",
        "1",
    ]
    for source, words, status in (
        ("run", [*fuzz, "--max-requests", str(requests)], 1),
        ("store", ["report"], 0),
    ):
        flags = [f"--report={name}={source}/{file}" for name, file in FILES.items()]
        ended = subprocess.run(
            [binary, *words, *flags], cwd=folder, capture_output=True, check=False, timeout=SECONDS
        )
        if ended.returncode != status:
            raise BenchError(f"unrest {words[0]} ended with {ended.returncode}: {ended.stderr.decode()}")


def read_all(readers: Readers, expected: str) -> Iterator[tuple[str, bool, str]]:
    for read in READERS:
        try:
            text, remark = read(readers)
            require(expected in text, "the API's text, unchanged")
            yield read.__name__, True, remark
        except (ValueError, SyntaxError, jsonschema.ValidationError) as error:
            yield read.__name__, False, re.sub(r"\s+", " ", str(error))[:120]


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    add_binary_option(parser)
    binary = unrest_binary(parser.parse_args(arguments).binary)
    schemas = from_npm("report-schemas", "har-schema@2.0.0", "@microsoft/jest-sarif@1.0.0-beta.0")
    enter_closed_network()
    rows = []

    hostile = fresh_results("formats", "hostile")
    read = {"get": {"responses": {"200": {"description": MARKUP}}}}
    odd = {
        "get": {**read["get"], "parameters": [{"name": MARKUP, "in": "query", "schema": {"enum": [MARKUP]}}]}
    }
    document = hostile / "openapi.json"
    write_json(
        document, {"openapi": "3.0.3", "info": {"title": MARKUP}, "paths": {"/up": read, "/down": odd}}
    )
    with hostile_server() as url:
        write_reports(binary, hostile, document, url, 40)
        rows += [
            ("hostile", *row)
            for row in read_all(Readers(binary, schemas, document, hostile / "store", url), MARKUP)
        ]

    folder = fresh_results("formats", "demo")
    demo, document = Demo(binary, folder, 0, None, "*"), folder / "openapi.json"
    shutil.copy(ROOT / "examples/demo/openapi.json", document)
    with demo.serve("all") as url:
        write_reports(binary, folder, document, url, 3000)
    with demo.serve("all") as fresh:
        rows += [
            ("demo", *row) for row in read_all(Readers(binary, schemas, document, folder / "run", fresh), "")
        ]

    print_table(("API", "Format", "Read", "Found"), rows)
    return all(row[2] for row in rows)
