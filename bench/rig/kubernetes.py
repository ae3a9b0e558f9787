"""A real kube-apiserver over etcd, on loopback. It has no nodes, so it judges objects and runs none."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.rig.workspace import output_of, running, wait_for


@contextmanager
def api_server(programs: Path, folder: Path) -> Iterator[Callable[..., str]]:
    """Gives kubectl for it. The ports are fixed, so enter a closed network first."""
    token, key = secrets.token_hex(), folder / "accounts.key"
    (folder / "tokens.csv").write_text(f"{token},bench,1,system:masters\n")
    output_of("openssl", "genrsa", "-out", key, "2048")
    etcd = [str(programs / "etcd"), f"--data-dir={folder}/etcd"]
    server = [
        str(programs / "kube-apiserver"),
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        "--advertise-address=192.0.2.1",  # It must name one that is not loopback, and nobody calls it.
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=https://kubernetes.invalid",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        f"--token-auth-file={folder}/tokens.csv",
        f"--cert-dir={folder}/certificates",
    ]

    def kubectl(*arguments: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
        connection = [
            "--kubeconfig=/dev/null",
            "--server=https://127.0.0.1:6443",
            f"--token={token}",
            f"--certificate-authority={folder}/certificates/apiserver.crt",
            f"--cache-dir={folder}/cache",
        ]
        return output_of(programs / "kubectl", *connection, *arguments, statuses=statuses)

    with running(*etcd, log=folder / "etcd.log"), running(*server, log=folder / "kube-apiserver.log"):
        wait_for("kube-apiserver", lambda: kubectl("get", "--raw=/readyz", statuses=(0, 1)) == "ok", pause=1)
        yield kubectl
