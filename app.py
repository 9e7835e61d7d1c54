"""The entry point of a Hugging Face Space. Anywhere else, `roomlens serve` does the same and takes options."""

from app.space import page_for_this_host

page = page_for_this_host()
demo = page.demo

if __name__ == "__main__":
    page.serve()
