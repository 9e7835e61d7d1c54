"""The demo catalogue, trained weights and example pictures, found the same way in a checkout and a wheel."""

from pathlib import Path

ROOT = Path(__file__).parent
DEMO_CATALOG = ROOT / "demo"
SCORER = ROOT / "scorer"
RETRIEVER = ROOT / "retriever"
EXAMPLE_PHOTOS = ROOT / "examples"
