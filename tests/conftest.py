import pytest

from support.servers import open_folder
from support.watching import Watcher


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test touches the user's own journal, or depends on their language."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    # GLib's own allocator hides leaks from ASan, and its locks from TSan.
    monkeypatch.setenv("G_SLICE", "always-malloc")
    for name in ("STATE_DIRECTORY", "LANGUAGE", "NOTIFY_SOCKET"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def hot(tmp_path):
    """Makes Watchers, and sees that each ends cleanly."""
    watchers = []

    def make(root=tmp_path, **options):
        watchers.append(Watcher(root, **options))
        return watchers[-1]

    yield make
    for watcher in watchers:
        watcher.close()


@pytest.fixture
def open_root():
    with open_folder() as root:
        yield root
