import pytest
from playwright.sync_api import expect

import assets
from engine.catalog.store import Catalog
from tests.app.tabs.search.steps import visit


@pytest.fixture(scope="session")
def demo():
    return Catalog.open(assets.DEMO_CATALOG)


@pytest.fixture
def cards(page, server):
    visit(page, server)
    cards = page.locator(".home-card")
    expect(cards).to_have_count(12)
    return cards
