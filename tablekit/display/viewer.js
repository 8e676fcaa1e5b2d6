
// Play clicks Next until the line ends, the reader is asked something, or another control is used.
const AUTOPLAY_MILLISECONDS = 1500;

function autoplay(viewer, on) {
  clearInterval(viewer.timer);
  viewer.classList.toggle("tk-playing", on);
  if (!on) return;
  const next = () => viewer.querySelector(".tk-go-next")?.click();
  next();
  viewer.timer = setInterval(() => {
    const slider = viewer.querySelector("[type=range]");
    const asks = viewer.querySelector(".tk-picker, [data-click=consent]");
    if (!viewer.isConnected || !slider || slider.value === slider.max || asks) autoplay(viewer, false);
    else next();
  }, AUTOPLAY_MILLISECONDS);
}

window.tablekitAutoplay ??= (event) => {
  const viewer = event.target.closest?.(".tk-viewer");
  if (!viewer || !event.isTrusted && !event.target.closest(".tk-autoplay") || event.detail > 1) return;
  autoplay(viewer, Boolean(event.target.closest(".tk-autoplay")) && !viewer.matches(".tk-playing"));
};
addEventListener("click", window.tablekitAutoplay, true);

// A line that was sent makes room for the next, and comes back if it is refused.
window.tablekitClear ??= ({ target }) => target.matches(".tk-viewer [data-clear]") && setTimeout(() => target.reset());
addEventListener("submit", window.tablekitClear);

// Ctrl+S takes the text that is being typed, and saves the replay. The notebook is saved as usual too.
window.tablekitSave ??= (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
  const form = event.target.closest?.(".tk-viewer")?.querySelector("[data-submit=save]");
  if (!form) return;
  if (event.target.matches("textarea, input:not([type=range])")) event.target.dispatchEvent(new Event("change", { bubbles: true }));
  form.requestSubmit();
};
addEventListener("keydown", window.tablekitSave, true);
