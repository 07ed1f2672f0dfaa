"""Opens a page from the disk in headless Chromium, as staff open it from the share."""
import html
import json
import os
import re
import subprocess
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars"]

# A report may run no script, so this frames it and looks in from outside.
INSPECTOR = """<!DOCTYPE html><meta charset="utf-8"><pre></pre>
<iframe src="%s" width="1024" height="768" onload="
  const page = this.contentDocument, all = query => [...page.querySelectorAll(query)];
  document.querySelector('pre').textContent = JSON.stringify({
    title: page.title,
    text: page.body.innerText,
    language: page.documentElement.lang,
    names: all('.name').map(name => name.textContent),
    tags: all('*').map(element => element.localName),
    attributes: all('*').flatMap(element => element.getAttributeNames()),
    pictures: all('img').map(image => [image.naturalWidth, image.naturalHeight]),
    addresses: all('[src], [href]').map(element => element.src || element.href),
    refreshes: all('meta[http-equiv=refresh]').length > 0,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  })"></iframe>"""


def chromium(*words):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        return subprocess.run(["chromium", *FLAGS, *as_root, f"--user-data-dir={profile}", *words],
                              capture_output=True, text=True, check=True, timeout=180).stdout


def inspect(page):
    """What the browser made of the page."""
    with tempfile.NamedTemporaryFile("w", suffix=".html") as inspector:
        inspector.write(INSPECTOR % html.escape(page.as_uri()))
        inspector.flush()
        dom = chromium("--allow-file-access-from-files", "--dump-dom", f"file://{inspector.name}")
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.DOTALL)[1]))


def screenshot(page, picture, size):
    chromium(f"--screenshot={picture}", "--window-size=%d,%d" % size, page.as_uri())


def print_to_pdf(page, pdf):
    chromium(f"--print-to-pdf={pdf}", "--no-pdf-header-footer", page.as_uri())
