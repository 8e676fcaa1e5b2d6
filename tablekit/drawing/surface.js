// Shows HTML from the kernel, and reports clicks on [data-click] and the keys that were asked for.

const SMALLEST_TYPE = 10;
const TABLE_SHARE = 0.58;

function show(el, html) {
  const focused = el.contains(document.activeElement);
  const scrolled = el.querySelector(".tk-scroll")?.scrollTop ?? 0;
  el.innerHTML = html;
  // The focused element has just gone, and the keys would go with it.
  if (focused) el.focus({ preventScroll: true });
  el.querySelector(".tk-scroll")?.scrollTo(0, scrolled);
  el.querySelector(".tk-reveal")?.scrollIntoView({ block: "center" });
  arrange(el);
}

function arrange(el) {
  const list = el.querySelector(".tk-scroll"), current = list?.querySelector("[aria-current]");
  if (current) {
    const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += offset - Math.max(0, list.clientHeight - current.offsetHeight) / 2;
  }
  // A full table on a stage shrinks until it leaves room on the screen for what is said about it.
  const table = el.matches(".tk-stage") && el.querySelector(".tk-table");
  if (!table) return;
  table.style.fontSize = "";
  const largest = parseFloat(getComputedStyle(table).fontSize);
  const room = (size) => {
    table.style.fontSize = `${size}px`;
    return (innerHeight * TABLE_SHARE) / table.offsetHeight;
  };
  // Each try lays the page out again, so the search starts from the last step's size. Off the page, that is NaN.
  let size = Math.min(largest, el.typeSize || largest);
  size = Math.min(largest, Math.max(size, Math.floor(2 * size * room(size)) / 2));
  while (room(size) < 1 && size > SMALLEST_TYPE) size = Math.max(SMALLEST_TYPE, size - 0.5);
  el.typeSize = size;
}

// A FigureWidget measures itself before it is on the page, and again only when the window changes size.
function fitFigures(panel) {
  const figures = [...panel.querySelectorAll(".js-plotly-plot")].filter((figure) => figure.clientWidth);
  const misfit = (figure) => Math.abs(figure.querySelector(".main-svg")?.clientWidth - figure.clientWidth) > 2;
  if (figures.some(misfit)) window.dispatchEvent(new Event("resize"));
}

function render({ model, el }) {
  el.classList.add("tk", "tk-surface", "tex2jax_ignore", "mathjax_ignore");
  el.tabIndex = -1;
  el.style.outline = "none";
  el.dataset.lmSuppressShortcuts = "true";
  const draw = () => show(el, model.get("value"));
  model.on("change:value", draw);
  draw();
  let width, joined;
  const sizes = new ResizeObserver(() => requestAnimationFrame(() => {
    if (el.clientWidth !== width) arrange(el);
    width = el.clientWidth;
    const panel = el.closest(".tk-panel");
    if (!panel) return;
    fitFigures(panel);
    // The panel grows when a figure arrives in it.
    if (!joined) sizes.observe(panel);
    joined = true;
  }));
  sizes.observe(el);

  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-click]");
    if (target) model.send({ click: target.dataset.click });
  });
  el.addEventListener("keydown", (event) => {
    if (["Enter", " "].includes(event.key) && event.target.matches("[data-click]")) {
      event.preventDefault();
      event.stopPropagation();
      event.target.click();
    }
  });

  // Keys count anywhere in the surrounding panel, except in a control that has its own use for them.
  const press = (event) => {
    const panel = el.closest(".tk-panel") ?? el;
    const here = panel === el ? el.contains(event.target) : event.target.closest?.(".tk-panel") === panel;
    const own = event.target.closest?.("input, textarea, select, .noUi-handle") || event.key === " " && event.target.closest?.("button, [data-click]");
    const held = event.ctrlKey || event.metaKey || event.altKey;
    if (own || held || !here || !model.get("_keys").includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ key: event.key });
  };
  window.addEventListener("keydown", press, true);
  return () => {
    window.removeEventListener("keydown", press, true);
    sizes.disconnect();
    model.off("change:value", draw);
  };
}

export default { render };
