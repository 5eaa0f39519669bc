"""A lesson's controls, as a reader goes from no answer to a wrong one, a right one, and back."""

from playwright.sync_api import expect

from browser import accessibility_faults

expect.set_options(timeout=180_000)


def write(cell, text):
    cell.locator(".cm-content").click()
    cell.page.keyboard.press("Control+a")
    cell.page.keyboard.insert_text(text)


def press(cell, name):
    cell.get_by_role("button", name=name, exact=True).click()
    cell.locator(".live-busy").wait_for(state="detached")


def test_the_books_result_stands_until_the_readers_has_passed(page, book):
    page.context.set_default_timeout(180_000)
    page.goto(f"{book.address}week.html")
    answer, cell, plot = (page.locator(".tag_live").nth(n) for n in (1, 2, 5))
    ours, theirs = cell.locator(".cell_output"), cell.locator("> .live-outputs")
    slider = cell.get_by_role("slider")

    slider.press("End")
    expect(ours).to_contain_text("twice 8 is 16")
    expect(ours).to_contain_text("To see yours, get twice to pass.")
    plot.get_by_role("combobox").select_option(label="12")
    expect(plot.locator(".backtrail-numbers td")).to_have_text("144")
    assert not any("worker" in address for address in page.requested)

    press(cell, "Run")
    expect(theirs).to_contain_text("twice is not written yet")
    expect(ours).to_be_visible()

    write(answer, "def twice(n):\n    return 3 * n")
    press(cell, "Run")
    slider.press("ArrowLeft")
    expect(theirs).to_contain_text("twice 7 is 21")
    expect(theirs).to_contain_text("from your twice, which has not passed yet")
    expect(ours.get_by_text("twice 7 is 14")).to_be_visible()

    write(answer, "def twice(n):\n    return 2.0 * n")
    press(answer, "Check")
    slider.scroll_into_view_if_needed()
    expect(theirs).to_contain_text("twice 7 is 14.0")  # unasked
    expect(ours).to_be_hidden()
    press(cell, "Compare with the book's")
    expect(ours).to_be_visible()
    assert accessibility_faults(page, ["color-contrast", "button-name"]) == []

    write(answer, "def twice(n):\n    return 4 * n")
    slider.press("Home")
    expect(ours.get_by_text("twice 0 is 0")).to_be_visible()
    expect(theirs).not_to_contain_text("twice")

    # The reader's four_times calls twice, though the book's does not.
    caller, cell = (page.locator(".tag_live").nth(n) for n in (3, 6))
    ours, theirs = cell.locator(".cell_output"), cell.locator("> .live-outputs")
    write(caller, "def four_times(n):\n    return twice(n)")
    press(caller, "Check")
    press(cell, "Run")
    expect(theirs).to_contain_text("Your result, from your four_times.")
    write(answer, "def twice(n):\n    return 5 * n")
    expect(theirs).to_contain_text("Your run, from before your last edit.")
    press(cell, "Run")
    expect(theirs).to_contain_text("four_times, which has not passed yet")
    expect(ours).to_be_visible()

    write(answer, "def twice(n):\n    raise NotImplementedError()")
    press(caller, "Check")
    expect(caller).to_contain_text("Waiting for twice")
    press(cell, "Run")
    expect(ours).to_contain_text("To see yours, get twice to pass.")
    assert page.errors == []


def test_a_setting_that_cannot_be_loaded_takes_nothing_away(page, book):
    page.route("**/{settings,live}/*", lambda route: route.abort())
    page.goto(f"{book.address}week.html")
    cell = page.locator(".tag_live").nth(2)
    cell.get_by_role("slider").press("End")
    expect(cell).to_contain_text("could not be loaded")
    expect(cell.get_by_text("Shown for n = 3.")).to_be_visible()
    page.unroute_all()
    cell.get_by_role("slider").press("ArrowLeft")
    expect(cell).to_contain_text("twice 7 is 14")
    expect(cell).not_to_contain_text("could not be loaded")
