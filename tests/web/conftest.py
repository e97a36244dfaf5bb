import pytest
from browsing import launched, tabs_of
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def address(tiny):
    with launched(tiny) as address:
        yield address


@pytest.fixture(scope="session")
def shared_tab(browser, address):
    with tabs_of(browser, address) as (open_tab, faults):
        yield open_tab(address), faults


@pytest.fixture
def page(shared_tab):
    """One tab for most tests, since Gradio is slow to load. Each holds it to no script error."""
    page, faults = shared_tab
    page.set_viewport_size({"width": 1200, "height": 800})
    yield page
    page.unroute_all(behavior="ignoreErrors")
    page.context.set_offline(False)
    found, faults[:] = [*faults], []
    assert found == []


@pytest.fixture
def tabs(browser):
    """Opens tabs of a new browser profile."""
    with tabs_of(browser, "http://127.0.0.1") as (open_tab, faults):
        yield open_tab
    assert faults == []
