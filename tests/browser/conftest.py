"""Headless Chromium, on pages in the test's own folder."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    required = os.environ.get("REPORTGEN_TEST_CHROMIUM")
    if not (path := shutil.which(required or "chromium")):
        (pytest.fail if required else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 844}, offline=True) as context:
        yield context.new_page()
