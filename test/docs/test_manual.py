"""Holds the manual to the product. UNREST_BINARY names the binary."""

import re
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import usage
from pages import ROOT, Page, all_pages, code_spans, lines_not_printed
from reader import PAGES_NOT_RUN, ExampleError, Reader

PAGES = all_pages()
REFERENCE = Page(ROOT / "docs/commands.md")


def first_cells(prose: str) -> str:
    return " ".join(re.findall(r"^\| (.*?) \|", prose, re.MULTILINE))


def follow(page: Page) -> int:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        return Reader(page, Path(folder), stack).follow()


class Commands(unittest.TestCase):
    def test_the_examples_run(self) -> None:
        with ThreadPoolExecutor(2) as pool:
            runs = {page.name: pool.submit(follow, page) for page in PAGES if page.name not in PAGES_NOT_RUN}
        counts = []
        for name, run in runs.items():
            with self.subTest(name):
                counts.append(run.result())
        self.assertGreater(sum(counts), 0)
        print(f"Ran {sum(counts)} commands")

    def test_every_command_and_flag_that_is_shown_exists(self) -> None:
        for page in PAGES:
            lines = [line for block in page.blocks for line in block.commands()] + code_spans(page.prose)
            for line in map(usage.as_unrest, lines):
                if line.startswith("unrest "):
                    with self.subTest(page.name, line=line):
                        self.assertEqual(usage.unknown_words(line), [])

    def test_the_reference_has_just_the_flags_of_each_command(self) -> None:
        sections = REFERENCE.sections()
        for command in usage.commands():
            with self.subTest(command):
                shared = re.findall(r"\(#([a-z]+-flags)\)", sections[command])
                tables = " ".join(first_cells(sections[name]) for name in (command, *shared))
                self.assertEqual(set(usage.FLAG.findall(tables)), usage.flags_of(command) - {"-h", "--help"})

    def test_what_is_said_to_be_as_in_schemathesis_is_accepted(self) -> None:
        sections = Page(ROOT / "docs/schemathesis.md").sections()
        same = sections["flags"].split("These differ")[0]
        self.assertEqual(usage.unknown_words("unrest fuzz " + " ".join(code_spans(same))), [])
        checks = ",".join(code_spans(first_cells(sections["checks"])))
        document = str(ROOT / "examples/demo/openapi.json")
        words = ["fuzz", document, "--url", "http://127.0.0.1:1", "--dry-run", "--checks", checks]
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([usage.binary(), *words], cwd=folder, stdout=subprocess.DEVNULL, check=True)

    def test_every_check_strategy_and_format_has_its_row(self) -> None:
        formats = re.findall(r"Write a report: (.*)", usage.help_of("fuzz"))[0].split(", ")
        for names, prose in (
            (usage.names_under("Checks", "fuzz"), Page(ROOT / "docs/checks.md").prose),
            (usage.names_under("Strategies", "fuzz"), REFERENCE.sections()["strategies"]),
            (formats, Page(ROOT / "docs/reports.md").sections()["formats"]),
        ):
            rows = {span.split(".")[0] for span in code_spans(first_cells(prose))}
            self.assertTrue(names)
            self.assertEqual(set(names) - rows, set())


class Pointers(unittest.TestCase):
    def test_links_and_anchors_resolve(self) -> None:
        for page in PAGES:
            for link in page.links():
                if "://" in link:
                    continue
                name, _, anchor = link.partition("#")
                target = (page.path.parent / name).resolve() if name else page.path
                with self.subTest(page.name, link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, list(Page(target).sections()))

    def test_the_index_has_every_page(self) -> None:
        pages = {path.name for path in ROOT.glob("docs/*.md")} - {"README.md"}
        self.assertEqual(pages - set(Page(ROOT / "docs/README.md").links()), set())

    def test_the_guides_to_the_code_name_real_files(self) -> None:
        for page in (Page(ROOT / "CONTRIBUTING.md"), Page(ROOT / "docs/architecture.md")):
            for span in code_spans(page.prose):
                if re.fullmatch(r"(?!build/)[\w.]+/[\w./]+", span):
                    with self.subTest(page.name, path=span):
                        self.assertTrue((ROOT / span).exists())

    def test_excerpts_are_still_in_their_files(self) -> None:
        """A `cpp` block starts with a comment that names its file, and `// …` marks a cut."""
        for block in Page(ROOT / "CONTRIBUTING.md").blocks:
            if block.language == "cpp":
                name, _, excerpt = block.text.removeprefix("// ").partition("\n")
                for piece in excerpt.split("// …"):
                    with self.subTest(name, piece=piece):
                        self.assertTrue("".join(piece.split()) in "".join((ROOT / name).read_text().split()))


class ThisTest(unittest.TestCase):
    def test_it_sees_a_wrong_command_or_flag(self) -> None:
        self.assertEqual(usage.unknown_words("unrest fuss api.yaml"), ["fuss"])
        self.assertEqual(usage.unknown_words("unrest status --json --seed 1"), ["--seed"])

    def test_it_sees_output_that_differs_in_more_than_figures(self) -> None:
        self.assertEqual(lines_not_printed("2 errors in …\n…\n", "1 error in 3 s\n"), [])
        self.assertEqual(lines_not_printed("2 errors\n", "2 warnings\n"), ["2 errors"])

    def test_it_refuses_an_example_that_fails_is_unknown_or_names_a_stranger(self) -> None:
        for line, complaint in (
            ("unrest inspect absent.yaml", "exited with 2"),
            ("make coffee", "NOT_RUN"),
            ("unrest inspect http://127.0.0.1:1/api.yaml", "did not start"),
        ):
            with tempfile.NamedTemporaryFile("w") as page, self.assertRaisesRegex(ExampleError, complaint):
                print(f"```sh\n{line}\n```", file=page, flush=True)
                follow(Page(Path(page.name)))
