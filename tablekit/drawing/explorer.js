// Shows the explorer's HTML and reports clicks. The chosen node stays put when the tree grows around it.

const MARGIN = 30;
const ROOM_FOR_MOVES = 290;

function place(pane, node) {
  const [frame, dot] = [pane, node.querySelector(".tk-dot")].map((element) => element.getBoundingClientRect());
  return { x: dot.left - frame.left, y: dot.top - frame.top };
}

function render({ model, el }) {
  el.classList.add("tk", "tk-surface", "tex2jax_ignore", "mathjax_ignore");
  el.dataset.lmSuppressShortcuts = "true";

  const scrollTo = (wanted) => {
    const [pane, node] = [el.querySelector(".tk-tree"), el.querySelector(".tk-node[aria-current]")];
    if (!node || pane.matches(".tk-fitted")) return;
    const [now, width, height] = [place(pane, node), pane.clientWidth, pane.clientHeight];
    const seen = wanted && wanted.x > 0 && wanted.x < width && wanted.y > 0 && wanted.y < height - MARGIN;
    const goal = seen ? wanted : { x: width / 2, y: height / 2 };
    pane.scrollLeft += now.x - Math.max(MARGIN, Math.min(goal.x, width - ROOM_FOR_MOVES));
    pane.scrollTop += now.y - goal.y;
  };

  const draw = () => {
    const focus = el.contains(document.activeElement) && document.activeElement.dataset.click;
    const spot = model.get("value").match(/data-click="(node:\d+)"[^>]* aria-current>/)?.[1];
    const old = el.querySelector(`[data-click="${spot}"]`);
    const pane = el.querySelector(".tk-tree:not(.tk-fitted)");
    const wanted = old && pane && place(pane, old);
    el.innerHTML = model.get("value");
    scrollTo(wanted);
    if (focus) el.querySelector(`[data-click="${focus}"]`)?.focus({ preventScroll: true });
  };
  model.on("change:value", draw);
  draw();

  // The first drawing is made before the output has a size.
  const sized = new ResizeObserver(() => {
    if (!el.clientWidth) return;
    scrollTo();
    sized.disconnect();
  });
  sized.observe(el);

  const report = (event) => {
    const target = event.target.closest("[data-click]");
    if (target) model.send({ click: target.dataset.click });
  };
  el.addEventListener("click", report);
  el.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    report(event);
  });
  return () => {
    sized.disconnect();
    model.off("change:value", draw);
  };
}

export default { render };
