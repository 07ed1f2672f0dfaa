"""A hot folder on disk, and the real watcher serving it."""
import io
import json
import os
import pathlib
import signal
import subprocess
import time

from PIL import Image

from support import product

PATIENCE = 60
NOBODY = 65534

# The defaults' order of lengths, in a fraction of the time.
BRISK = {"quiet": "600ms", "linger": "900ms", "give_up": "3s", "orders": "1500ms"}


def eventually(condition, what="", patience=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, f"never came true: {what() if callable(what) else what}"
        time.sleep(0.02)
    return value


def names_in(folder):
    """Every file under a folder that a user would see, sorted."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [os.path.relpath(os.path.join(parent, name), folder)
                  for name in files if not name.startswith(".")]
    return sorted(found)


def hidden_in(folder):
    return sorted(str(path) for path in pathlib.Path(folder).rglob(".plainjpg*"))


def picture(colour=(200, 40, 40), form="JPEG", size=(96, 64), **options):
    """The bytes of a picture with one colour at its top left, and detail that fills the file."""
    image = Image.merge("RGB", [Image.effect_noise(size, 60)] * 3)
    image.paste(colour, (0, 0, 32, 32))
    data = io.BytesIO()
    image.save(data, form, **options)
    return data.getvalue()


def colour_of(path):
    """What `picture` put at the top left. The whole file must decode."""
    with Image.open(path) as image:
        return image.convert("RGB").getpixel((8, 8))


def near(one, other):
    return all(abs(a - b) <= 6 for a, b in zip(one, other))


class Watcher:
    """Folder keys are given by name; `top` holds the config's top-level keys."""

    def __init__(self, root, top=None, user=None, wrapper=(), **keys):
        self.root = pathlib.Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.config = self.root / "plainjpg.yaml"
        self.user, self.wrapper = user, list(wrapper)
        self.process = None
        self.configure(top, **keys)

    def configure(self, top=None, others=(), **keys):
        folder = {"inbox": "inbox", "outbox": "outbox", "quarantine": "quarantine",
                  "originals": "originals", "outputs": [{"name": "{dir}/{stem}.jpg"}],
                  **BRISK, **keys}
        for role in ("inbox", "outbox", "quarantine", "originals"):
            setattr(self, role, self.root / folder[role])
        settings = {"state": "state", "workers": 2, "folders": [folder, *others], **(top or {})}
        self.config.write_text(json.dumps(settings, default=str, ensure_ascii=False))

    def launch(self, *words):
        binary = product.BINARY
        if self.user is not None:
            # The checkout may lie where that user cannot look.
            binary = self.root / "plainjpg"
            if not binary.exists():
                binary.write_bytes(product.BINARY.read_bytes())
                binary.chmod(0o755)
        with open(self.root / "stdout", "ab") as out, open(self.root / "stderr", "ab") as err:
            self.process = subprocess.Popen(
                [*self.wrapper, binary, "watch", "-c", self.config, "--json", *words],
                stdin=subprocess.DEVNULL, stdout=out, stderr=err, cwd=self.root, user=self.user,
                group=self.user, extra_groups=None if self.user is None else [])

    def start(self):
        before = self.log.count("watching ")
        self.launch()
        self.until(lambda: self.log.count("watching ") > before)
        return self

    def once(self):
        """Returns the exit status."""
        self.launch("--once")
        return self.process.wait(PATIENCE)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self.log

    def kill(self):
        self.process.kill()
        assert self.process.wait() == -signal.SIGKILL, self.log

    def reload(self):
        before = self.log.count("reloaded")
        self.process.send_signal(signal.SIGHUP)
        self.until(lambda: self.log.count("reloaded") > before)

    def close(self):
        if self.process is not None and self.process.poll() is None:
            self.stop()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()

    def _read(self, name):
        path = self.root / name
        return path.read_text(errors="replace") if path.exists() else ""

    @property
    def log(self):
        return self._read("stderr")

    @property
    def all_lines(self):
        return [json.loads(line) for line in self._read("stdout").split("\n")[:-1]]

    @property
    def lines(self):
        return [line for line in self.all_lines if "source" in line]

    @property
    def orders(self):
        return [line for line in self.all_lines if "order" in line]

    def status(self):
        ran = product.run("status", "-c", self.config, "--json")
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)["folders"][0]

    def drop(self, name, data):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def until(self, condition, **options):
        def checked():
            value = condition()
            assert value or self.process.poll() is None, self.log
            return value
        return eventually(checked, lambda: self.log[-3000:], **options)

    def until_logged(self, text):
        self.until(lambda: text in self.log)

    def until_done(self, files, **options):
        """Until that many have ended, and every source has left the inbox."""
        self.until(lambda: len(self.lines) >= files and not names_in(self.inbox), **options)
        assert len(self.lines) == files, self.log

    def until_waiting(self, why):
        self.until(lambda: why in [file["why"] for file in self.status()["waiting_files"]])
