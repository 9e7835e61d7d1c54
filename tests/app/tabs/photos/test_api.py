import httpx
import pytest

from app import limits
from app.tabs.photos import listing
from app.tabs.photos.api import PATH


@pytest.fixture
def new_client(site):
    def with_a_listing():
        secret = httpx.post(f"{site.url}{PATH}/listings").json()["secret"]
        return httpx.Client(base_url=site.url + PATH, headers={"X-Listing": secret}, timeout=None)

    return with_a_listing


def add(client, name):
    return client.post("/photos", params={"name": name}, content=b"not a photo")


def test_one_visitor_cannot_reach_anothers_photo(site, new_client):
    ana, ben = new_client(), new_client()
    add(ana, "a.jpg")
    [upload] = site.visitors.listing(ana.headers["X-Listing"]).uploads
    path = f"/photos/{upload.path.name}"
    assert ana.post(f"{path}/leave-out").is_success
    assert "no longer in the listing" in ben.get(f"{path}/preview").text
    assert ben.get(f"{path}/preview", headers={"X-Listing": "a guess"}).status_code == 410
    assert httpx.get(f"{site.url}/gradio_api/file={upload.path}").status_code == 403


def test_the_examples_never_replace_a_visitors_photos(new_client):
    ana = new_client()
    add(ana, "a.jpg")
    assert "Start over first" in ana.post("/examples").text


def test_limits_are_named(site, new_client, monkeypatch):
    monkeypatch.setattr(listing, "PHOTOS_PER_REQUEST", 1)
    monkeypatch.setattr(limits, "LISTINGS", 1)
    ana = new_client()
    assert add(ana, "a.jpg").json() is True
    assert "can have 1 photos" in add(ana, "b.jpg").text
    assert "must be" in ana.post("/model", json={"model": "other"}).text
    assert "Try again later" in httpx.post(f"{site.url}{PATH}/listings").text


def test_an_expired_listing_leaves_no_file(site, new_client):
    ana = new_client()
    add(ana, "a.jpg")
    folder = site.visitors.listing(ana.headers["X-Listing"]).folder
    site.visitors.sweep()
    assert len(list(folder.iterdir())) == 1
    site.visitors.sweep(listings_kept=0)
    assert not folder.exists()
