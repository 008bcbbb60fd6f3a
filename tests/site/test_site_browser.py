"""The small book and this repository's own, in a real browser, served from a sub-path."""

import gzip
import os
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urldefrag

import pytest

playwright = pytest.importorskip("playwright.sync_api")
axe = pytest.importorskip("axe_playwright_python.sync_playwright")
expect = playwright.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need chromium on the PATH")

MAX_TRANSFER = 500_000
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach(each => { each.name = ''; each.open = true })"
LOAD_PICTURES = """Promise.all(
    [...document.images].filter(each => each.checkVisibility()).map(each => (each.loading = "eager", each.decode()))
)"""
# KaTeX's thousands of spans are its own affair, and would take axe minutes. Each formula keeps its width.
HOLLOW_OUT = """() => {
    document.querySelectorAll("details:not([open]) > :not(summary), .katex-mathml").forEach(each => each.remove());
    const boxes = [...document.querySelectorAll(".katex-base")].map(each => [each, each.getBoundingClientRect()]);
    for (const [each, {width}] of boxes) each.style.width = `${width}px`, each.replaceChildren();
}"""
# Axe has this rule too, but passes over a box that has been hollowed out.
OUT_OF_REACH = """[...document.querySelectorAll(".cp-scroll, .md-typeset__scrollwrap")]
    .filter(each => each.checkVisibility() && each.scrollWidth > each.clientWidth && !each.hasAttribute("tabindex"))
    .map(each => each.textContent.slice(0, 80))"""
UNRENDERED = r"""() => {
    const article = document.querySelector("article").cloneNode(true);
    const refused = [...article.querySelectorAll(".cp-untypeset, .arithmatex, [data-insert]")];
    article.querySelectorAll(".katex, code").forEach(each => each.remove());
    return [...refused.map(each => each.outerHTML), ...article.textContent.match(/\$\S.{0,30}|\\[a-z(]+/g) ?? []];
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def host(tmp_path_factory, built):
    """A folder that holds the small book's site, and the address at which it is served."""
    folder = tmp_path_factory.mktemp("host")
    shutil.copytree(built / "build/site", folder / "small")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module", params=["small", "notes"])
def site(request, host):
    folder, address = host[0] / request.param, f"{host[1]}/{request.param}/"
    if request.param == "notes":
        shutil.copytree(request.getfixturevalue("notes").folder / "notes/build/site", folder, dirs_exist_ok=True)
    return folder, address


@pytest.fixture
def visit(browser, host):
    contexts = []

    def open_page(name, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.goto(name if ":" in name else f"{host[1]}/small/{name}")
        return page

    yield open_page
    for context in contexts:
        context.close()


@cache
def compressed(file):
    return len(gzip.compress(file.read_bytes(), 6))


@cache
def text_of(file):
    return file.read_text(encoding="utf-8")


def faults_of(page, folder, address, name, open_drawers):
    """Everything that is wrong with one page."""
    faults, requests = [], set()
    page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: faults.append(f"script: {error}"))
    page.on("request", lambda request: requests.add(request.url))
    page.goto(address + name)
    page.evaluate(LOAD_PICTURES)
    page.evaluate("document.fonts.ready")

    def file_at(url):
        return folder / unquote(url.removeprefix(address))

    faults += [f"outside request: {url}" for url in requests if not url.startswith((address, "data:"))]
    fetched = {file_at(url) for url in requests if url.startswith(address)} | {folder / "search/search_index.json"}
    if (transfer := sum(map(compressed, fetched))) >= MAX_TRANSFER:
        faults.append(f"transfers {transfer} bytes")
    faults += [f"unrendered: {text}" for text in page.evaluate(UNRENDERED)]
    for link in set(page.evaluate("[...document.querySelectorAll('a[href], img')].map(each => each.href ?? each.src)")):
        url, anchor = urldefrag(link)
        if url.startswith("http://127.0.0.1") and not (
            url.startswith(address)
            and file_at(url).is_file()
            and (not anchor or f'id="{unquote(anchor)}"' in text_of(file_at(url)))
        ):
            faults.append(f"broken link: {link}")

    def check_access():
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        faults.extend(f"scrolls, but not by keyboard: {text}" for text in page.evaluate(OUT_OF_REACH))
        page.evaluate(HOLLOW_OUT)
        found = axe.Axe().run(page, context={"exclude": [".katex"]})
        serious = [each for each in found.response["violations"] if each["impact"] in ("serious", "critical")]
        faults.extend(f"axe: {each['id']}: {each['nodes'][0]['html'][:200]}" for each in serious)

    page.evaluate(OPEN_EVERYTHING)
    if page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
        faults.append("scrolls sideways")
    if not open_drawers:
        page.evaluate("document.querySelectorAll('article details').forEach(each => { each.open = false })")
    check_access()
    return [f"{name}: {fault}" for fault in faults]


@pytest.mark.parametrize(("width", "mode"), [(1440, "light"), (390, "dark")])
def test_every_page(browser, site, width, mode):
    folder, address = site
    names = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.html")) if path.stem != "404"]
    assert {"index.html", "reference/formulas.html", "reference/errata.html", "reference/graph.html"} < set(names)
    faults = []
    for name in names:
        with browser.new_context(viewport={"width": width, "height": 900}, color_scheme=mode) as context:
            faults += faults_of(context.new_page(), folder, address, name, open_drawers=folder.name == "small")
    assert not faults, os.linesep.join(faults)


def frame(page):
    return page.locator("#ridge img:visible").get_attribute("src").rpartition("/")[2]


def test_a_slider_moves_by_keyboard_and_prints_its_default(visit):
    page = visit("book/least-squares.html")
    assert frame(page) == "ridge-1-light.svg"
    page.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    assert frame(page) == "ridge-2-light.svg"
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "100")
    page.get_by_title("Switch to dark mode").click()
    expect(page.locator("#ridge img.cp-dark:visible")).to_have_count(1)
    page.emulate_media(media="print")
    assert frame(page) == "ridge-1-light.svg"
    assert page.locator("#ridge output").inner_text() == "10"


def test_a_page_is_whole_without_scripts(visit):
    page = visit("book/least-squares.html", java_script_enabled=False)
    assert frame(page) == "ridge-1-light.svg"
    expect(page.get_by_role("slider")).to_have_count(0)
    page.locator(".cp-how summary").first.click()
    expect(page.locator(".cp-how .cp-panel").first).to_contain_text("ch1_least_squares.py", use_inner_text=True)


@pytest.mark.parametrize("from_disk", [False, True])
def test_search_finds_a_result_by_keyboard(visit, built, from_disk):
    page = visit((built / "build/site/index.html").as_uri() if from_disk else "index.html")
    page.keyboard.press("/")
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching", timeout=60_000)
    page.keyboard.type("normal equation")
    expect(page.locator(".md-search-result__list")).to_contain_text("The normal equation", timeout=60_000)
    # Hits for a part of the query come first, and Enter follows whichever are showing.
    expect(page.locator(".md-search-result__item").first.locator("mark", has_text="equation").first).to_be_attached()
    page.keyboard.press("Enter")
    page.wait_for_url("**/book/least-squares.html#normal_equation")


def test_maths_figures_and_links_work_from_disk(visit, built):
    page = visit((built / "build/site/index.html").as_uri())
    page.locator("article").get_by_role("link", name="The sigmoid").click()
    page.locator("#curve").scroll_into_view_if_needed()
    page.wait_for_function("document.querySelector('#curve img').naturalWidth > 0")
    page.wait_for_function("[...document.fonts].some(font => font.family == 'KaTeX_Math' && font.status == 'loaded')")


def test_the_graph_lights_what_a_result_rests_on_and_leads_to_it(visit):
    page = visit("reference/graph.html")
    node = page.locator(".cp-arcs").get_by_role("link", name="The normal equation")
    node.focus()
    expect(page.locator(".cp-arcs a.cp-lit")).to_have_text(
        ["The cost", "The gradient of the cost", "The normal equation"]
    )
    page.keyboard.press("Enter")
    page.wait_for_url("**/book/least-squares.html#normal_equation")
