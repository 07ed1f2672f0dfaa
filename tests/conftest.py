import pytest


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    """No test touches the user's own journal, or depends on their language."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("STATE_DIRECTORY", "LANGUAGE", "NOTIFY_SOCKET"):
        monkeypatch.delenv(name, raising=False)
