// The one script behind every screen: it shows the painter's HTML, and turns clicks and keys into events.
// An event is {move, step}, {click, step}, {click, value} from a control, {click, fields} from a form, or {key}.

const DOUBLE_CLICK = { milliseconds: 450, pixels: 12 };
const TIP_MILLISECONDS = 3500;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

// A finger can't hover, so a tap shows a thing's title.
function showTip(el, thing) {
  const tip = make("div", "tk-tip", [thing.closest(".tk-seat .tk-back")?.closest(".tk-zone").title, thing.title].filter(Boolean).join(": "));
  el.append(tip);
  tip.popover = "manual";
  tip.showPopover?.();
  const { left, top, bottom, width } = thing.getBoundingClientRect();
  tip.style.left = `${Math.max(4, Math.min(left + width / 2 - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${top > tip.offsetHeight + 8 ? top - tip.offsetHeight - 6 : bottom + 6}px`;
  setTimeout(() => tip.remove(), TIP_MILLISECONDS);
}

// Returns show(html). `keys()` lists the keys to report; `show.remove()` undoes the mounting.
function mount(el, send, keys = () => []) {
  el.classList.add("tk", "tk-surface", "tex2jax_ignore", "mathjax_ignore");
  el.tabIndex = -1;
  const moves = picker(el), pace = pacer(el, paint), listening = new AbortController();
  const on = (type, listener, target = el) => target.addEventListener(type, listener, { signal: listening.signal, capture: target !== el });
  const stepAt = (element) => JSON.parse(element?.closest("[data-step]")?.dataset.step ?? "null");
  const focus = (element) => element.focus({ preventScroll: true });
  const covered = () => Boolean(el.querySelector(".tk-mood-cover"));
  const nextChoice = () => el.querySelector(".tk-skip") ?? moves.first() ?? el.querySelector(".tk-ask .tk-actions button");
  let last = {}, byKeyboard = false;

  on("pointerdown", (event) => {
    byKeyboard = false;
    // If the focus is elsewhere when the mouse goes down, JupyterLab takes it back after the click, with the keys.
    if (!el.contains(document.activeElement)) focus(el);
    // The cover's button goes to the side away from the last click, so that no repeated click can lift it.
    const ask = el.querySelector(".tk-ask")?.getBoundingClientRect();
    if (ask && !covered()) el.dataset.clicked = event.clientX > ask.left + ask.width / 2 ? "right" : "left";
  });

  on("click", (event) => {
    el.querySelector(":scope > .tk-tip")?.remove();
    const target = event.target.closest("[data-click], .tk-skip") ?? moves.target(event.target);
    const close = Math.hypot(event.screenX - last.screenX, event.screenY - last.screenY) < DOUBLE_CLICK.pixels;
    const second = event.detail > 1 || (event.detail && last.detail && close && event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds);
    if (second && target && !("repeat" in target.dataset && last.repeats)) return;
    // Any click skips ahead. One on the table or the prompt does no more than that, as what lay there has changed.
    const onTable = event.target.closest(".tk-board, .tk-ask");
    const skipped = !second && pace.skip() && onTable;
    if (!target && !skipped) {
      const titled = event.target.closest(":is(.tk-card, .tk-badge, .tk-token, .tk-plate, [data-card])[title]");
      return titled && showTip(el, titled);
    }
    const { screenX, screenY, timeStamp, detail } = event;
    last = { screenX, screenY, timeStamp, detail, repeats: target && "repeat" in target.dataset };
    if (skipped) return;
    // Safari doesn't focus a button that is clicked.
    if (target.matches("button")) focus(target);
    if ("click" in target.dataset) return send({ click: target.dataset.click, step: stepAt(target) });
    const move = moves.click(target);
    if (move) send({ move, step: stepAt(el.querySelector(".tk-picker")) });
    if (byKeyboard && !move) focus(choiceAfter(target) ?? el);
    else if (!el.contains(document.activeElement) || byKeyboard) focus(el);
  });

  // With part of a move chosen, the next choice along.
  function choiceAfter(chosen) {
    const later = (other) => !other.hidden && chosen.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (chosen.matches(".tk-offered")) return chosen;
    const offered = [...el.querySelectorAll(".tk-part.tk-offered")].filter(later);
    return offered.find((other) => !other.matches(".tk-seat") || chosen.matches(".tk-seat")) ?? moves.first();
  }

  const report = ({ target }) => {
    if ("change" in target.dataset) send({ click: target.dataset.change, value: target.type === "checkbox" ? target.checked : target.value, step: stepAt(target) });
  };
  on("input", (event) => event.target.matches("[type=range], [data-live]") && report(event));
  on("change", (event) => event.target.matches("[type=range], [data-live]") || report(event));
  on("submit", (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target));
    send({ click: event.target.dataset.submit, fields, button: event.submitter?.value ?? "", step: stepAt(event.target) });
  });

  // Tab from the surface goes to the first choice, and the arrows go round the choices unless the screen wants them.
  function choiceFor({ key, shiftKey, target }) {
    if (key === "Tab") return target === el && !shiftKey ? nextChoice() : null;
    if (!(key in ARROWS) || keys().includes(key) || !el.contains(target) || target.closest(".tk-side") || !nextChoice()) return null;
    const choices = [...el.querySelectorAll(".tk-part:is(.tk-offered, .tk-chosen), [data-whole], .tk-actions button")].filter((one) => one.offsetParent);
    return choices.includes(target) ? choices.at((choices.indexOf(target) + ARROWS[key]) % choices.length) : nextChoice();
  }

  // Keys count anywhere in the surrounding panel, except in a control that has its own use for them.
  on("keydown", (event) => {
    const panel = el.closest(".tk-panel") ?? el, { target, key } = event;
    if (panel === el ? !el.contains(target) : target.closest?.(".tk-panel") !== panel) return;
    byKeyboard = true;
    const held = event.ctrlKey || event.metaKey || event.altKey;
    // Plain keys are kept from JupyterLab, where "d d" deletes a cell. Ctrl+S and its kin go through.
    const saving = held && (!target.matches(FIELDS) || key.toLowerCase() === "s");
    // Its shortcuts match the focused element itself, so marking the surface alone would not do.
    for (const marked of el.contains(target) ? [el, target] : []) marked.toggleAttribute("data-lm-suppress-shortcuts", !saving);
    // JupyterLab would cancel the line break, and with it a form's submission.
    if (key === "Enter" && !held && !event.shiftKey && el.contains(target) && target.matches(FIELDS)) return event.stopPropagation();
    if (held || target.closest(`${FIELDS}, .noUi-handle`)) return;
    const choice = choiceFor(event);
    const unselect = key === "Escape" && el.querySelector('[data-whole=""], .tk-skip');
    const pressable = ["Enter", " "].includes(key) && target.closest("[role=button], button, summary, a");
    if (!choice && !unselect && (pressable ? !el.contains(target) || target.matches("summary, a") : !keys().includes(key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (choice) focus(choice);
    else if (!pressable && !unselect) send({ key });
    else if (!event.repeat) (unselect || target).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  }, window);

  const sizes = new ResizeObserver(() => requestAnimationFrame(() => arrange(el)));
  sizes.observe(el);

  function paint(page) {
    const focused = el.contains(document.activeElement) && document.activeElement;
    const { click: pressed, spot } = focused.dataset ?? {};
    const asking = focused && (focused === el || focused.closest(".tk-ask, .tk-picker, .tk-table"));
    const question = () => el.querySelector(".tk-screen")?.dataset.step + Boolean(el.querySelector(".tk-skip"));
    const [wasCovered, earlier] = [covered(), question()];
    // The focused element may go, or stop being clickable, and JupyterLab would then get the keys.
    if (focused && !focused.matches(FIELDS)) focus(el);
    const tables = [...el.querySelectorAll(".tk-table")].map(remember);
    patch(el, page);
    moves.draw();
    arrange(el);
    el.querySelectorAll(".tk-table").forEach((table, at) => animate(table, tables[at]));
    for (const resizable of el.querySelectorAll(".tk-scroll, .tk-table")) sizes.observe(resizable);
    if (!focused) return;
    // An element that now stands for something else must not keep the focus, or a repeated press would use it.
    const same = focused.isConnected && focused.dataset?.click === pressed && focused.dataset?.spot === spot;
    if (same && focused !== el && !(asking && question() !== earlier)) focus(focused);
    // Nor does the focus cross the cover by itself, either way: that takes Tab or an arrow.
    else if (byKeyboard && asking && !covered() && !wasCovered && el.querySelector(".tk-play, .tk-picker") && (focused !== el || question() !== earlier || spot)) focus(nextChoice() ?? el);
    // A box that a button opens takes the cursor, and comes into view.
    [...el.querySelectorAll("[data-after]")].find((box) => box.dataset.after === pressed)?.focus();
  }

  function show(html) {
    const page = document.createElement("template");
    page.innerHTML = html;
    pace.receive(page.content);
  }
  show.remove = () => {
    listening.abort();
    sizes.disconnect();
    pace.stop();
  };
  return show;
}
