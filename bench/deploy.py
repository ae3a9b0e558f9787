"""Gives each file in deploy/ to its own tool, and runs the scripts of the CI jobs on the demo API.

Grafana and hadolint are not run. Instead, promtool reads the dashboard's queries, and Buildah builds and runs
the image from the Debian package, which takes root.
"""

import argparse
import json
import os
import re
import shutil
import socket
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import yaml

from bench.install import built_package
from bench.rig.kubernetes import api_server
from bench.rig.network import enter_closed_network
from bench.rig.packages import debian_root, from_conda_forge, from_debian
from bench.rig.workspace import (
    ROOT,
    BenchError,
    add_binary_option,
    fresh_results,
    output_of,
    read_json,
    run_checks,
    running,
    unrest_binary,
    wait_for,
)

DEPLOY = ROOT / "deploy"
CONDA_TOOLS = (
    "actionlint=1.7.12",
    "docker-compose=5.5.1",
    "etcd=3.4.16",
    "kubernetes-client=1.34",
    "kubernetes-server=1.34.3",
    "kustomize=5.8.1",
)
MOST_EXPOSURE = 15  # of systemd-analyze's 100
DEMO_URL = "http://127.0.0.1:8380"
SECRETS = {
    "POSTGRES_PASSWORD": "made-up-password",
    "SHOP_TOKEN": "made-up-token-of-the-shop",
    "UNREST_DASHBOARD_TOKEN": "made-up-token-of-the-dashboard",
    "UNREST_STORE": "postgresql://unrest@postgres.invalid/unrest",
}


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def check_vendor_schema(name: str, path: Path) -> None:
    output_of(sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{name}", path)


@dataclass
class Checks:
    binary: Path
    results: Path
    conda: Path
    debian: Path

    def folder(self, name: str) -> Path:
        (self.results / name).mkdir()
        return self.results / name

    def image(self, package: Path) -> str:
        """The build stage is `./run package`, and is replaced by what that has made."""
        folder = self.folder("image")
        (folder / "build/source/build/packages").mkdir(parents=True)
        shutil.copy(package, folder / "build/source/build/packages")
        (folder / "policy.json").write_text('{"default": [{"type": "insecureAcceptAnything"}]}')
        policy = f"--signature-policy={folder}/policy.json"

        def buildah(*arguments: str | Path) -> str:
            storage = ["--storage-driver=vfs", f"--root={folder}/layers", f"--runroot={folder}/run"]
            environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
            return output_of("buildah", *storage, *arguments, env=environment, cwd=folder).strip()

        try:
            buildah("from", policy, "--name=base", "scratch")
            buildah("add", "base", debian_root(), "/")
            buildah("commit", policy, "--rm", "base", "localhost/base")
            dockerfile = f"--file={DEPLOY}/docker/Dockerfile"
            stand_ins = ["--build-arg=BASE=localhost/base", f"--build-context=build={folder}/build"]
            buildah(
                "build", policy, "--pull-never", dockerfile, *stand_ins, "--tag=localhost/unrest", "build"
            )
            buildah("from", policy, "--pull-never", "--name=unrest", "localhost/unrest")
            seen = buildah("run", "unrest", "sh", "-c", "touch written && id -un && unrest --version").split()
        finally:
            shutil.rmtree(folder / "layers", ignore_errors=True)
        if seen[-3:-1] != ["unrest", "unrest"]:
            raise BenchError(f"the image said {seen}")
        return f"Buildah built its last stage, and version {seen[-1]} ran there as the user unrest"

    def compose(self) -> str:
        file = DEPLOY / "docker/compose.yaml"
        program = next(path for path in self.conda.parent.rglob("docker-compose") if path.is_file())
        output_of(program, "--file", file, "config", "--quiet", env=os.environ | SECRETS)
        return "docker compose config"

    def systemd(self) -> str:
        unit = self.results / "unrest.service"
        text = (DEPLOY / "systemd/unrest.service").read_text()
        unit.write_text(text.replace("ExecStart=unrest", f"ExecStart={self.binary}"))
        if complaints := output_of("systemd-analyze", "verify", "--man=no", unit):
            raise BenchError(complaints)
        rating = output_of(
            "systemd-analyze", "security", "--offline=yes", f"--threshold={MOST_EXPOSURE}", unit
        )
        return f"systemd-analyze verify, and security: {rating.rpartition('unrest.service: ')[2].strip()}"

    def configurations(self) -> str:
        schema = json.loads(output_of(self.binary, "init", "--schema"))
        files = sorted(DEPLOY.glob("*/unrest.yaml"))
        for file in files:
            for error in jsonschema.Draft202012Validator(schema).iter_errors(
                yaml.safe_load(file.read_text())
            ):
                raise BenchError(f"{file}: {error.message}")
            output_of(self.binary, "monitor", "--dry-run", file, env=os.environ | SECRETS)
        return f"{len(files)} fit the schema of unrest.yaml, and pass monitor --dry-run"

    def kubernetes(self) -> str:
        folder = self.folder("kubernetes")
        source = shutil.copytree(DEPLOY / "kubernetes", folder / "source")
        shutil.copy(source / "secrets.example.env", source / "secrets.env")
        output_of(self.conda / "kustomize", "build", source, "--output", folder / "all.yaml")
        objects = list(yaml.safe_load_all((folder / "all.yaml").read_text()))
        # Only a pod meets the admission that enforces the namespace's security level.
        template = next(item for item in objects if item["kind"] == "Deployment")["spec"]["template"]
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "worker"}, "spec": template["spec"]}
        (folder / "pod.json").write_text(json.dumps(pod))
        with api_server(self.conda, folder) as kubectl:
            strictly = ["apply", "--validate=strict", "--warnings-as-errors", "--namespace=unrest", "-f"]
            kubectl(*strictly, folder / "all.yaml")
            kubectl("create", "serviceaccount", "default", "--namespace=unrest")
            kubectl(*strictly, folder / "pod.json")
            version = json.loads(kubectl("get", "--raw=/version"))["gitVersion"]
        return f"kube-apiserver {version} accepted {len(objects)} objects, and a pod at the restricted level"

    @contextmanager
    def demo(self, faults: str) -> Iterator[None]:
        with running(self.binary, "demo", "--serve", "--faults", faults, log=self.results / "demo.log"):
            wait_for("the demo API", lambda: listens(8380))
            yield

    def exercise_job(self, folder: Path, script: str, variables: dict[str, str]) -> str:
        environment = os.environ | {"PATH": f"{self.binary.parent}:{os.environ['PATH']}"} | variables
        environment |= {"SPEC": f"{DEMO_URL}/openapi.json", "MAX_TIME": "3s"}
        environment |= {"BASELINE": "baseline.json", "ORACLES": "oracles.yaml"}

        def job(status: int) -> None:
            output_of("bash", "-eo", "pipefail", "-c", script, statuses=[status], cwd=folder, env=environment)

        with self.demo("none"):
            job(2)
            first = ["--max-requests=500", "--baseline=baseline.json", "--report=oracles=oracles.yaml"]
            key = "X-API-Key: demo-key-of-alice"
            output_of(self.binary, "fuzz", environment["SPEC"], "-H", key, *first, cwd=folder)
            job(0)
        with self.demo("all"):
            job(1)
        if "<failure" not in (folder / "unrest-reports/junit.xml").read_text():
            raise BenchError("the job's report has no failure")
        return "its script refuses to run without a baseline, passes the correct API and fails the faulty one"

    def github(self) -> str:
        folder = self.folder("github")
        action = DEPLOY / "github/action.yml"
        check_vendor_schema("github-actions", action)
        shutil.copytree(action.parent, folder / ".tools/unrest/deploy/github")
        (folder / ".github/workflows").mkdir(parents=True)
        shutil.copy(DEPLOY / "github/workflow.yml", folder / ".github/workflows")
        output_of("git", "init", "--quiet", folder)
        output_of(self.conda / "actionlint", cwd=folder)
        script = yaml.safe_load(action.read_text())["runs"]["steps"][-1]["run"]
        variables = {
            "URL": DEMO_URL,
            "AUTHORIZATION": "Bearer demo-key-of-alice",
            "REPORTS": "unrest-reports",
        }
        variables["ARGUMENTS"] = "--seed\n1\n"
        return f"actionlint and the action's schema; {self.exercise_job(folder, script, variables)}"

    def gitlab(self) -> str:
        file = DEPLOY / "gitlab/unrest.gitlab-ci.yml"
        check_vendor_schema("gitlab-ci", file)
        script = "\n".join(yaml.safe_load(file.read_text())["unrest"]["script"])
        variables = {"API_URL": DEMO_URL, "API_TOKEN": "demo-key-of-alice"}
        return f"GitLab's schema; {self.exercise_job(self.folder('gitlab'), script, variables)}"

    def require_served_metrics(self, folder: Path, text: str) -> None:
        (folder / "served.db").touch()
        with running(self.binary, "dashboard", "--store", folder / "served.db", log=folder / "dashboard.log"):
            wait_for("the dashboard", lambda: listens(8377))
            with urllib.request.urlopen("http://127.0.0.1:8377/metrics") as answer:
                served = set(re.findall(r"# TYPE (\w+)", answer.read().decode()))
        if unknown := {name.removesuffix("_bucket") for name in re.findall(r"unrest_\w+", text)} - served:
            raise BenchError(f"Unrest serves no {min(unknown)}")

    def prometheus(self) -> str:
        promtool = self.debian / "usr/bin/promtool"
        output_of(promtool, "check", "config", DEPLOY / "prometheus/prometheus.yml")
        output_of(promtool, "test", "rules", DEPLOY / "prometheus/rules_test.yml")
        self.require_served_metrics(self.folder("prometheus"), (DEPLOY / "prometheus/rules.yml").read_text())
        return "promtool check config and test rules; Unrest serves each metric"

    def grafana(self) -> str:
        folder = self.folder("grafana")
        panels = read_json(DEPLOY / "grafana/dashboard.json")["panels"]
        queries = [target["expr"] for panel in panels for target in panel["targets"]]
        rules = [
            {"record": f"panel:{index}", "expr": query.replace("$__rate_interval", "5m")}
            for index, query in enumerate(queries)
        ]
        (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
        output_of(self.debian / "usr/bin/promtool", "check", "rules", folder / "rules.yml")
        self.require_served_metrics(folder, " ".join(queries))
        return f"promtool reads its {len(queries)} queries; Unrest serves each metric. Grafana was not run"


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    names = (
        "image",
        "compose",
        "systemd",
        "configurations",
        "kubernetes",
        "github",
        "gitlab",
        "prometheus",
        "grafana",
    )
    parser.add_argument("checks", nargs="*", help=f"some of {', '.join(names)} (default: all)")
    parser.add_argument("--packages", type=Path, help="their folder (default: ./run package makes them)")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.checks) - set(names):
        parser.error(f"there is no check named {min(unknown)}")
    chosen = options.checks or names
    checks = Checks(
        unrest_binary(options.binary),
        fresh_results("deploy"),
        from_conda_forge("deploy-tools", *CONDA_TOOLS) / "bin",
        from_debian("prometheus", "prometheus"),
    )
    # The image installs packages, so it comes before the network is closed.
    passed = "image" not in chosen or run_checks(
        {"image": lambda: checks.image(built_package(options.packages, "*.deb"))}
    )
    enter_closed_network()
    return run_checks({name: getattr(checks, name) for name in chosen if name != "image"}) and passed
