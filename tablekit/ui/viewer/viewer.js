// What the viewer adds to the shared script, in a notebook and in the exported page.

const AUTOPLAY_MILLISECONDS = 1600;

// Play clicks Next until the line ends, the reader is asked something, or another control is used.
function autoplay(screen, on) {
  clearInterval(screen.timer);
  screen.classList.toggle("tk-autoplaying", on);
  if (!on) return;
  const next = () => screen.querySelector(".tk-go-next")?.click();
  next();
  screen.timer = setInterval(() => {
    const slider = screen.querySelector("[type=range]");
    const asks = screen.querySelector(".tk-picker, [data-click=consent]");
    if (!screen.isConnected || !slider || slider.value === slider.max || asks) autoplay(screen, false);
    else next();
  }, AUTOPLAY_MILLISECONDS);
}

function onClick(event, screen) {
  const { target } = event;
  // A phone has room for the table or a pane, so it turns to whichever the click is about.
  const name = target.closest("[data-click]")?.dataset.click.split(" ")[0];
  if (target.closest(".tk-table-tab") || ["reason", "lay", "case", "editing", "mend"].includes(name)) screen.classList.remove("tk-on-pane");
  else if (["tab", "ask"].includes(name)) screen.classList.add("tk-on-pane");

  // On an imagined table, a seat stands for the button that steps into its mind.
  const seat = target.closest(".tk-imagined [data-spot^=p]")?.dataset.spot.match(/^p(\d+)$/);
  if (seat) screen.querySelector(`[data-click="mind ${seat[1]}"]`)?.click();

  const toggles = Boolean(target.closest(".tk-autoplay"));
  if ((event.isTrusted || toggles) && event.detail < 2) autoplay(screen, toggles && !screen.matches(".tk-autoplaying"));
}

// Ctrl+S takes the text that is being typed, and saves the replay. The notebook is saved as usual too.
function onKey(event, screen) {
  const form = screen.querySelector("[data-submit=save]");
  if (!form || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  if (event.target.matches("textarea, input:not([type=range])")) event.target.dispatchEvent(new Event("change", { bubbles: true }));
  form.requestSubmit();
}

// A line that was sent makes room for the next, and comes back if it is refused.
function onSubmit({ target }) {
  if (target.matches("[data-clear]")) setTimeout(() => target.reset());
}

// A notebook runs this script once for each viewer, and the listeners serve them all.
if (!window.tablekitViewers) {
  window.tablekitViewers = true;
  for (const [type, listener] of Object.entries({ click: onClick, keydown: onKey, submit: onSubmit })) {
    addEventListener(type, (event) => {
      const screen = event.target.closest?.(".tk-surface");
      if (screen?.querySelector(".tk-viewer")) listener(event, screen);
    }, true);
  }
}
