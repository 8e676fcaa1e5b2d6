// Shows HTML from the kernel, and reports clicks on [data-click] and the keys that were asked for.

function show(el, html) {
  const focused = el.contains(document.activeElement);
  const scrolled = el.querySelector(".tk-scroll")?.scrollTop ?? 0;
  el.innerHTML = html;
  // The focused element has just gone, and the keys would go with it.
  if (focused) el.focus({ preventScroll: true });
  el.querySelector(".tk-reveal")?.scrollIntoView({ block: "center" });
  const list = el.querySelector(".tk-scroll");
  if (!list) return;
  list.scrollTop = scrolled;
  requestAnimationFrame(() => {
    const current = list.querySelector("[aria-current]");
    if (!current) return;
    const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += offset - (list.clientHeight - current.offsetHeight) / 2;
  });
}

function render({ model, el }) {
  el.classList.add("tk", "tk-surface", "tex2jax_ignore", "mathjax_ignore");
  el.tabIndex = -1;
  el.style.outline = "none";
  el.dataset.lmSuppressShortcuts = "true";
  const draw = () => show(el, model.get("value"));
  model.on("change:value", draw);
  draw();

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
    const own = event.target.closest?.("input, textarea, select, .noUi-handle") || event.key === " " && event.target.closest?.("button, [data-click]");
    const held = event.ctrlKey || event.metaKey || event.altKey;
    if (own || held || !panel.contains(event.target) || !model.get("_keys").includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ key: event.key });
  };
  window.addEventListener("keydown", press, true);
  return () => {
    window.removeEventListener("keydown", press, true);
    model.off("change:value", draw);
  };
}

export default { render };
