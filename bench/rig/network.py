"""A network that holds nothing but loopback. Real servers call whatever host a tester names."""

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from bench.rig.workspace import BenchError

_CLONE_NEWUSER = 0x10000000
_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1


def enter_closed_network() -> None:
    """Moves this process, and all that it starts from now on, into a new network namespace.

    Call it before starting any thread, and after installing: there is no way back.
    """
    user, group = os.geteuid(), os.getegid()
    flags = _CLONE_NEWNET if user == 0 else _CLONE_NEWNET | _CLONE_NEWUSER
    if ctypes.CDLL(None, use_errno=True).unshare(flags) != 0:
        cause = os.strerror(ctypes.get_errno())
        raise BenchError(f"cannot make a network namespace ({cause}); run as root or allow user namespaces")
    if user != 0:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
