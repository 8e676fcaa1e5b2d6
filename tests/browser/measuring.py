"""Measures a screen as a person meets it. `faults` lists what is wrong, so a test asserts that the list is empty."""

from tablekit.display import templating

PANE = {"width": 848, "height": 599}
"""A cell's output in JupyterLab at 1280×720 with the file browser open."""
PHONE = {"width": 390, "height": 720}
SMALL_PHONE = {"width": 360, "height": 600}

SCRIPT = """([root, together, phone, height]) => {
  const faults = [], box = (e) => e.getBoundingClientRect();
  const say = (e) => `${e.className.baseVal ?? e.className} "${e.textContent.trim().slice(0, 30)}"`;
  // What is clipped to nothing is there for screen readers alone.
  const spoken = (e) => [e, e.parentElement].some((one) => getComputedStyle(one).clipPath === "inset(50%)");
  const shows = (e) => e.checkVisibility({ visibilityProperty: true }) && box(e).width > 0 && !spoken(e);
  // What is left of a rectangle inside the boxes that cut it off.
  const clipped = (rect, e) => {
    let { left, top, right, bottom } = rect;
    for (; e && root.contains(e); e = e.parentElement) {
      if (getComputedStyle(e).overflow === "visible") continue;
      const b = box(e);
      [left, right] = [Math.max(left, b.left), Math.min(right, b.right)];
      [top, bottom] = [Math.max(top, b.top), Math.min(bottom, b.bottom)];
    }
    return { left, top, right, bottom };
  };

  const parts = together.map((selector) => [selector, [...root.querySelectorAll(selector)].filter(shows)]);
  for (const [selector, found] of parts) if (!found.length) faults.push(`${selector} is missing`);
  const all = parts.flatMap(([, found]) => found);
  const span = Math.max(...all.map((e) => box(e).bottom)) - Math.min(...all.map((e) => box(e).top));
  if (span > height + 1) faults.push(`the parts span ${Math.round(span)} px, more than ${height}`);
  for (const e of all) {
    const seen = clipped(box(e), e.parentElement);
    if (seen.bottom - seen.top < box(e).height - 2) faults.push(`${say(e)} is cut off`);
  }
  for (const table of [...root.querySelectorAll(".tk-table")].filter(shows)) {
    for (const e of [...table.querySelectorAll(".tk-card, .tk-plate, .tk-token, .tk-label, .tk-badge")].filter(shows)) {
      const inner = box(e), outer = box(table);
      const aside = inner.left < outer.left || inner.right > outer.right;
      if (aside || inner.top < outer.top || inner.bottom > outer.bottom) faults.push(`${say(e)} is off the table`);
    }
  }
  for (const e of [...root.querySelectorAll(".tk-table, .tk-keys, .tk-ask, .tk-aim")].filter(shows)) {
    const hides = getComputedStyle(e).overflowY !== "visible";
    if (hides && e.scrollHeight > e.clientHeight + 1) faults.push(`${say(e)} scrolls`);
  }

  if (document.documentElement.scrollWidth > innerWidth + 1) faults.push("the page scrolls sideways");
  for (const e of [root, ...root.querySelectorAll("*")].filter(shows)) {
    const style = getComputedStyle(e), hides = style.overflowX !== "visible" && style.textOverflow !== "ellipsis";
    const wide = e.scrollWidth > e.clientWidth + 1 && !e.matches("input, select, textarea, svg, svg *");
    if (wide && (hides || e === root)) faults.push(`${say(e)} scrolls sideways`);
  }

  const texts = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode, e = node.parentElement;
    if (!node.data.trim() || !shows(e) || e.matches("option, textarea")) continue;
    const size = parseFloat(getComputedStyle(e).fontSize);
    if (size < 11.95) faults.push(`${say(e)} is ${size} px`);
    // The box of slanted text is much larger than its ink.
    if (/rotate\\((?!0|-?90)/.test(e.closest("text")?.getAttribute("transform") ?? "")) continue;
    range.selectNodeContents(node);
    for (const rect of range.getClientRects()) texts.push([clipped(rect, e), node]);
  }
  texts.forEach(([a, one], at) => texts.slice(0, at).forEach(([b, other]) => {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    if (one !== other && across > 1.5 && down > 4) faults.push(`"${one.data}" overprints "${other.data}"`);
  }));

  const targets = "button, select, summary, [role=button], [data-click], .tk-part, input:not([type=hidden])";
  for (const e of phone ? [...root.querySelectorAll(targets)].filter(shows) : []) {
    if (Math.min(box(e).width, box(e).height) < 39.5) faults.push(`${say(e)} is too small to touch`);
  }
  return [...new Set(faults)];
}"""


def faults(page, root, together=(), phone=False, height=None):
    """Within the selector `root`: do all that match `together` show whole in one window, and is all of it legible?"""
    height = height or (page.viewport_size if phone else PANE)["height"]
    return page.evaluate(SCRIPT, [page.locator(root).first.element_handle(), list(together), phone, height])


def plain_page(browser, size, **options):
    """A page with the one CSS and script, and no kernel. `show(html)` paints, and `sent` collects the events."""
    page = browser.new_context(viewport=size, **options).new_page()
    script = templating.script() + "window.sent = []; window.show = mount(root, (event) => sent.push(event));"
    page.set_content(
        f'<!doctype html><style>body {{ margin: 4px }} {templating.stylesheet()}</style><div id="root"></div>'
        f'<script type="module">{script}</script>'
    )
    page.wait_for_function("'show' in window")
    return page
