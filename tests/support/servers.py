"""Real servers on 127.0.0.1, and real mounts. They need root."""
import contextlib
import os
import pathlib
import signal
import socket
import subprocess
import tempfile

import pytest

from support.watching import eventually

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def _can(*command):
    return os.geteuid() == 0 and subprocess.run(command, capture_output=True).returncode == 0


needs_mounts = pytest.mark.skipif(not _can("unshare", "-m", "mount", "-t", "tmpfs", "t", "/tmp"),
                                  reason="needs root, and the right to mount")
needs_fuse = pytest.mark.skipif(not _can("unshare", "-m", "sh", "-c", ": <> /dev/fuse"),
                                reason="needs root, and FUSE")


@contextlib.contextmanager
def open_folder():
    """A temporary folder that other users can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory(prefix="plainjpg-test-", dir="/tmp") as name:
        os.chmod(name, 0o755)
        yield pathlib.Path(name)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def _server(command, port):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        eventually(lambda: process.poll() is not None or _answers(port), command[0])
        assert process.poll() is None
        yield port
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def samba(root, shares):
    """Yields the port. `shares` is the text of the shares' sections."""
    port, own = _free_port(), root / "smb"
    own.mkdir()
    places = ["lock directory", "state directory", "cache directory", "pid directory",
              "private dir", "binddns dir", "ncalrpc dir"]
    settings = {
        "server role": "standalone server", "interfaces": "127.0.0.1",
        "bind interfaces only": "yes", "smb ports": port, "disable netbios": "yes",
        "multicast dns register": "no", "rpc start on demand helpers": "no",
        "load printers": "no", "disable spoolss": "yes", "printcap name": "/dev/null",
        "usershare path": "", "map to guest": "Bad User", "guest account": "nobody",
        "log file": own / "log", **{place: own / place.split()[0] for place in places}}
    for place in places:
        settings[place].mkdir()
    lines = "".join(f"{key} = {value}\n" for key, value in settings.items())
    (own / "smb.conf").write_text(f"[global]\n{lines}{shares}")
    with _server(["smbd", "-F", "--no-process-group", "-s", own / "smb.conf"], port):
        yield port


def smbclient(port, share, commands):
    """The command line for a guest."""
    return ["smbclient", f"//127.0.0.1/{share}", "-p", str(port), "-N", "-c", commands]


@contextlib.contextmanager
def vsftpd(root, share):
    """Yields the port, for anonymous uploads beneath `share`."""
    port = _free_port()
    (root / "empty").mkdir()
    settings = {"listen_address": "127.0.0.1", "listen_port": port, "anon_root": share,
                "secure_chroot_dir": root / "empty", "ftp_username": "ftp", "anon_umask": "022",
                **dict.fromkeys(["listen", "anonymous_enable", "no_anon_password", "write_enable",
                                 "anon_upload_enable", "anon_mkdir_write_enable",
                                 "anon_other_write_enable"], "YES"),
                **dict.fromkeys(["background", "port_enable", "anon_world_readable_only"], "NO")}
    (root / "vsftpd.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    with _server(["vsftpd", root / "vsftpd.conf"], port):
        yield port


@contextlib.contextmanager
def _mounted(command, point):
    point.mkdir(parents=True, exist_ok=True)
    subprocess.run([*command, point], check=True)
    try:
        yield point
    finally:
        subprocess.run(["umount", "-l", point], check=True)


def bindfs(behind, point):
    """Stands in for a network mount: what is written into `behind` raises no event at `point`."""
    behind.mkdir(parents=True, exist_ok=True)
    return _mounted(["bindfs", behind], point)


def tmpfs(point, size="64m"):
    return _mounted(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs"], point)
