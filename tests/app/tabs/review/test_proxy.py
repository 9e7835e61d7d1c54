"""Sign-in through nginx on loopback, over HTTPS, and inside a frame of another site."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect

from app.tabs.review.api import PATH
from benchmarks.harness import PATIENCE_S, serving
from engine.reviews.store import Store
from tests.app.tabs.review.steps import click, message, shown, sign_in
from tests.engine.reviews.stores import BEDROOM, add_photos

HIDING = ""  # nginx's default: nothing in a request shows that it came through a proxy
TELLING = "proxy_set_header Host $http_host; proxy_set_header X-Forwarded-Proto $scheme;"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  {scratch}
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location = /host {{
      default_type text/html;
      return 200 '<iframe src="https://127.0.0.1:{port}/?tab=review" width="1200" height="850"></iframe>';
    }}
    location / {{ proxy_pass {upstream}; proxy_buffering off; {headers} }}
  }}
}}
"""
SCRATCH = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
CERTIFICATE = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"


@contextlib.contextmanager
def proxied(upstream, headers, folder):
    """Yields the proxy's address. The same with `localhost` is another site to a browser, and its /host is a frame."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert nginx, "nginx is not installed: run `make system`"
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = CONFIGURATION.format(scratch=SCRATCH, port=port, upstream=upstream, headers=headers)
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not (folder / "nginx.pid").exists():  # it listens by then
                assert process.poll() is None
                time.sleep(0.05)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def page(browser):
    with browser.new_context(ignore_https_errors=True, viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()


def review_tab(page, address, framed):
    page.goto(f"{address.replace('127.0.0.1', 'localhost')}/host" if framed else f"{address}/?tab=review")
    return page.frame_locator("iframe") if framed else page


def confirm(page, store, photo):
    assert shown(page) == photo
    assert page.locator(".rv-stage img").evaluate("picture => picture.naturalWidth") > 0
    click(page, "Confirm")
    assert list(Store(store.root).dossier(photo).votes) == ["ana"]


@pytest.mark.parametrize(("headers", "framed"), [(HIDING, False), (TELLING, True)], ids=["bare", "in a frame"])
def test_signing_in_with_a_password(page, site, tmp_path, headers, framed):
    [photo] = add_photos(site.store, [BEDROOM])
    with proxied(site.url, headers, tmp_path) as address:
        picture = f"{address}{PATH}/photos/{photo}/picture"
        assert httpx.get(picture, verify=False, timeout=PATIENCE_S).status_code == 401
        inside = review_tab(page, address, framed)
        sign_in(inside, "Ana")
        confirm(inside, site.store, photo)
        [cookie] = page.context.cookies()
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
        click(review_tab(page, address, framed), "Sign out")
        assert not page.context.cookies()


def test_without_passwords_only_the_printed_link_lets_a_browser_in(page, site, store, tiny_adapter, tmp_path, capfd):
    first, second = add_photos(store, [BEDROOM] * 2)
    options = ("--store", store.root, "--catalog", site.catalog, "--adapter", tiny_adapter)
    with serving(*options) as url, proxied(url, HIDING, tmp_path) as address:
        with httpx.Client(base_url=address + PATH, verify=False, timeout=PATIENCE_S) as visitor:
            assert visitor.post("/sign-in", json={"name": "Ana"}).status_code == 401
            visitor.cookies.set("roomlens-name", "Ana")
            assert visitor.get(f"/photos/{first}/picture").status_code == 401
        inside = review_tab(page, address, framed=True)
        expect(inside.get_by_text("prints a link in its terminal")).to_be_visible()
        link, token = re.search(r"(http\S+token=(\S+))", capfd.readouterr().err).groups()
        assert token not in httpx.get(f"{url}/config", timeout=PATIENCE_S).text

        inside.get_by_label("Review link").fill(link[:-1])
        click(inside, "Unlock")
        expect(message(inside)).to_contain_text("not this server's link")
        inside.get_by_label("Review link").fill(link)
        click(inside, "Unlock")
        inside.get_by_label("Your name").fill("Ana")
        click(inside, "Start reviewing")
        confirm(inside, store, first)

        page.goto(link)
        page.get_by_label("Your name").fill("Ana")
        click(page, "Start reviewing")
        confirm(page, store, second)
        assert token not in page.url
