"""What people touch: the page, the HTTP API and the command line."""
