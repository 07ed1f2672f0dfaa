"""Each example does what its first lines say. Only the waiting times are shortened."""
import json
import os
import re
import shutil
import subprocess

from PIL import Image

from support import servers
from support.pictures import assert_plain
from support.product import BUILD, ROOT
from support.samples import documents
from support.shop_day import photo
from support.watching import NOBODY, Watcher, names_in

EXAMPLES = ROOT / "examples"
SAMPLES = ROOT / "tests/samples"


def serve(hot, example):
    text = (EXAMPLES / example / "plainjpg.yaml").read_text()
    watcher = hot(**dict(re.findall(r"(inbox|outbox|quarantine|originals): (\S+)\n", text)[:4]))
    for path in (EXAMPLES / example).glob("*.sh"):
        shutil.copy(path, watcher.root)
    text = re.sub(r"(quiet|orders): \d+ ?[sm]", r"\1: 500ms", text)
    watcher.config.write_text(text.replace("    outbox:", "    linger: 500ms\n    outbox:"))
    return watcher.start()


def facts(path):
    assert_plain(path)
    with Image.open(path) as image:
        return image.size, image.info.get("dpi")


def test_the_photo_shop(hot):
    watcher = serve(hot, "photo-shop")
    watcher.drop("0412 田中様.zip", documents.zipped({
        "横.jpg": (SAMPLES / "gps.jpg").read_bytes(),
        "縦.png": photo(1, (600, 800), "PNG"),
        "はがき/年賀状.ai": (SAMPLES / "illustrator.ai").read_bytes(),
        "メール/海.jpg": photo(2, (3000, 2000)),
        "注文.txt": "L判を2枚ずつ".encode()}))
    watcher.until(lambda: watcher.orders)
    watcher.stop()

    prints = watcher.outbox / "0412 田中様"
    made = {name: facts(prints / name) for name in names_in(prints)}
    assert made.pop("thumbs/縦.jpg")[0] == (240, 320) and made.pop("thumbs/横.jpg")
    assert made.pop("メール/海.jpg")[0] == (2048, 1365)
    assert made == {
        "L/横.jpg": ((1500, 1051), (300, 300)), "L/縦.jpg": ((1051, 1500), (300, 300)),
        "2L/横.jpg": ((2102, 1500), (300, 300)), "2L/縦.jpg": ((1500, 2102), (300, 300)),
        "はがき/年賀状.jpg": ((2039, 1378), (350, 350))}
    assert not Image.open(prints / "L/横.jpg").getexif()
    assert "テキストファイル" in (watcher.quarantine / "0412 田中様/注文.txt.reason.txt").read_text()
    assert names_in(watcher.originals) == ["0412 田中様.zip"]
    [order] = watcher.orders
    assert (order["order"], order["converted"], order["quarantined"]) == ("0412 田中様", 4, 1)
    assert os.path.relpath(order["sheet"], watcher.root / "状況") in names_in(watcher.root / "状況")


def test_the_office_scanner(hot):
    watcher = serve(hot, "office-scanner")
    page = (documents.CARD_CONTENT, "/MediaBox[0 0 72 144]")
    watcher.drop("sales/index.xml", b"<scan/>")
    watcher.drop(os.fsdecode("sales/請求書.pdf".encode("cp932")), documents.pdf(page, page))
    watcher.drop("sales/fax.tif", (SAMPLES / "fax.tif").read_bytes())
    log = watcher.root / "scans.jsonl"
    watcher.until(lambda: names_in(watcher.inbox) == ["sales/index.xml"]
                  and log.exists() and log.read_text().count("\n") == 2)

    pages = {re.sub(r"^\d{4}-\d\d-\d\d/", "DAY/", name): watcher.outbox / name
             for name in names_in(watcher.outbox)}
    assert set(pages) == {"DAY/sales/fax-p001.jpg", "DAY/sales/請求書-p001.jpg",
                          "DAY/sales/請求書-p002.jpg"}
    assert facts(pages["DAY/sales/請求書-p002.jpg"]) == ((200, 400), (200, 200))
    logged = [path for line in log.read_text().splitlines() for path in json.loads(line)["outputs"]]
    assert sorted(logged) == sorted(map(str, pages.values()))
    assert watcher.orders == []


def test_the_php_caller(tmp_path):
    (tmp_path / "海, $(date).jpg").write_bytes(photo(0))
    (tmp_path / "small.jpg").write_bytes(photo(1, (300, 420)))
    (tmp_path / "note.jpg").write_text("not a picture")
    # As Excel saves "CSV UTF-8".
    (tmp_path / "order.csv").write_bytes(
        '\ufeff"海, $(date).jpg",2L\r\nnote.jpg,L\r\n\r\nsmall.jpg,\r\ngone.jpg\r\n'.encode())

    ran = subprocess.run(["php", EXAMPLES / "php/make-prints.php", "order.csv", "prints"],
                         cwd=tmp_path, env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
                         capture_output=True, text=True, timeout=120)

    assert ran.returncode == 1, ran.stderr
    prints = tmp_path / "prints"
    assert {name: facts(prints / name)[0] for name in names_in(prints)} == {
        "001.jpg": (2102, 1500), "003.jpg": (1051, 1500)}
    for line in (r"ready .*海, \$\(date\).jpg -> .*001.jpg", r"ready .*small.jpg.*\n +Only 84 dpi",
                 r"refused .*note.jpg \(not-an-image\)", r"failed .*gone.jpg \(.*No such file"):
        assert re.search(line, ran.stdout), ran.stdout


@servers.needs_root
def test_the_samba_share_with_the_service_as_an_ordinary_user(open_root):
    # Two accounts that every Debian has, in one group, stand in for `plainjpg` and `counter`.
    served = open_root / "srv"
    share = ((EXAMPLES / "samba/plainjpg.conf").read_text().replace("/srv/plainjpg", str(served))
             .replace("user = plainjpg", "user = nobody").replace("@plainjpg", "@nogroup")
             .replace("group = plainjpg", "group = nogroup"))
    for folder in (served, open_root / "state"):
        subprocess.run(["install", "-d", "-o", "nobody", "-g", "nogroup", "-m", "2770", folder],
                       check=True)
    (open_root / "sato/day 1").mkdir(parents=True)
    (open_root / "sato/day 1/海.jpg").write_bytes(photo(0))
    (open_root / "sato/note.jpg").write_text("not a picture")
    roles = {role: f"srv/{role}" for role in ("inbox", "outbox", "quarantine", "originals")}
    watcher = Watcher(open_root, {"reports": "srv/reports"}, NOBODY, **roles)

    with watcher, servers.samba(open_root, share) as port:
        subprocess.run(["smbpasswd", "-c", open_root / "smb/smb.conf", "-s", "-a", "sync"],
                       input=b"secret\nsecret\n", check=True)

        def as_staff(commands):
            said = subprocess.check_output(
                [*servers.smbclient(port, "photos", commands), "-U", "sync%secret"],
                cwd=open_root, text=True)
            assert "NT_STATUS" not in said

        assert subprocess.run(servers.smbclient(port, "photos", "ls")).returncode != 0
        as_staff("prompt; recurse; cd inbox; mput sato")
        watcher.until(lambda: watcher.orders and not (watcher.inbox / "sato").exists())
        as_staff('get "outbox/sato/day 1/海.jpg" taken.jpg; deltree outbox/sato; '
                 "get quarantine/sato/note.jpg.reason.txt why.txt; get reports/index.html page")
        assert facts(open_root / "taken.jpg")[0] == (1200, 840)
        assert "not-an-image" in (open_root / "why.txt").read_text()
        assert not (watcher.outbox / "sato").exists()

        as_staff("rename quarantine/sato/note.jpg inbox/note.jpg")
        watcher.until_done(3)
    assert names_in(watcher.originals) == ["sato/day 1/海.jpg"]
