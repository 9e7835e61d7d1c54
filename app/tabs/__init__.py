"""One folder per tab of the page: its Python, `templates/` and `static/`."""
