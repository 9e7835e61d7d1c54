"""What a reviewer does in the browser."""

from playwright.sync_api import expect

PASSWORD = "correct horse"


def idle(page):
    expect(page.locator(".rv")).to_have_attribute("aria-busy", "false")


def press(page, keys):
    for key in keys.split():
        idle(page)
        page.keyboard.press(key)
    idle(page)


def open_review(page, site):
    page.goto(f"{site.url}/?tab=review")


def sign_in(page, name, blind=False, password=PASSWORD):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_label("Start blind").set_checked(blind)
    page.get_by_label("Password").press("Enter")
    idle(page)


def click(page, name):
    page.locator(".rv").get_by_role("button", name=name).first.click()
    idle(page)


def shown(page):
    return page.locator(".rv-workspace").get_attribute("data-photo")


def start(page, site, name="Ana", blind=False):
    open_review(page, site)
    sign_in(page, name, blind)


def message(page):
    return page.locator(".rv-message")


def chosen(page, question):
    return page.get_by_role("radiogroup", name=question, exact=True).locator("[aria-checked=true] span")


def show(page, status):
    page.get_by_label("Show", exact=True).select_option(label=status)
    idle(page)


def lose_reply(page, route):
    """The next such request reaches the server, but its answer never comes back."""
    page.route(f"**/{route}", lambda request: (request.fetch(), request.abort()), times=1)
