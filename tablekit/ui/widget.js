
// A screen in a notebook, as an anywidget. It follows surface.js, and says so when its kernel has gone or doesn't answer.
// The HTML comes in messages and never as widget state, which Jupyter and nbconvert save into the notebook.

const PATIENCE_MILLISECONDS = 2500;
const ADVICE = "click this cell, choose Run > Run All Above Selected Cell, and then run this cell.";

function render({ model, el }) {
  const kernel = model.widget_manager?.kernel?.id;
  const warning = Object.assign(document.createElement("div"), { className: "tk-gone", role: "alert" });
  let askedAt = null;

  // A rule with body:has() would do this too, but the browser would then restyle every table at any change of the page.
  function hideStill() {
    const panel = el.closest(".tk-panel"), name = panel?.className.match(/tk-[0-9a-f]{32}/);
    if (name && el.matches(".tk-live") && !panel.querySelector(":scope > style")) panel.append(make("style", "", `.${name}-still { display: none }`));
  }

  function watchKernel() {
    hideStill();
    const panel = el.closest(".tk-panel");
    const gone = panel?.matches(".jupyter-widgets-disconnected") || model.widget_manager?.kernel?.id !== kernel;
    const silent = askedAt !== null && performance.now() - askedAt > PATIENCE_MILLISECONDS;
    // Until the first screen comes, the still picture shows, with advice of its own.
    if (!el.matches(".tk-live") || (!gone && !silent)) return warning.remove();
    const text = gone ? `The kernel is gone. To go on, ${ADVICE}` : `The kernel is busy or gone. If no cell is running, ${ADVICE}`;
    if (warning.textContent !== text) warning.textContent = text;
    if (!panel?.querySelector(".tk-gone")) panel?.append(warning);
  }

  function send(event) {
    askedAt ??= performance.now();
    model.send(event);
  }

  const show = mount(el, send, () => model.get("_keys"));
  function receive({ html }) {
    askedAt = null;
    if (html === undefined) return;
    const first = !el.matches(".tk-live");
    el.classList.add("tk-live");
    hideStill();
    show(html);
    if (first && html) el.closest(".tk-reveal")?.scrollIntoView({ block: "start" });
  }

  const watching = setInterval(watchKernel, 1000);
  model.on("msg:custom", receive);
  send({ hello: true });
  return () => {
    clearInterval(watching);
    show.remove();
    model.off("msg:custom", receive);
  };
}

export default { render };
