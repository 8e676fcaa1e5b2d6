// The one script behind every screen: it shows the painter's HTML, puts a move together from clicks, and sends events.
// An event is {move, step}, {click, step}, {click, value} from a control, {click, fields} from a form, or {key}.

const DOUBLE_CLICK = { milliseconds: 450, pixels: 12 };
const LARGEST_ZOOM = 1.25;
const FIELDS = "input, textarea, select";

// Changes the page in place, so that focus, scrolling, typed text and open details outlive a repaint.
function patch(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, at) => {
    const there = old.childNodes[at];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName || there.dataset?.key !== node.dataset?.key) there.replaceWith(node);
    else if (there.nodeType !== Node.ELEMENT_NODE) there.nodeValue = node.nodeValue;
    else if (!there.isEqualNode(node)) patchElement(there, node);
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function patchElement(there, node) {
  const reset = there.matches(FIELDS) && (there.matches("select") || there.defaultValue !== node.defaultValue);
  const value = node.value;
  for (const { name } of [...there.attributes]) if (!node.hasAttribute(name) && name !== "open") there.removeAttribute(name);
  for (const { name, value } of node.attributes) if (there.getAttribute(name) !== value) there.setAttribute(name, value);
  patch(there, node);
  if (reset && !there.matches("[type=range]:active")) there.value = value;
  if (there.matches("[type=checkbox], [type=radio]")) there.checked = node.checked;
}

// What is left of `parts` once each of `chosen` is taken out, or null if one isn't there.
function lacking(parts, chosen) {
  const left = [...parts];
  for (const part of chosen) {
    if (!left.includes(part)) return null;
    left.splice(left.indexOf(part), 1);
  }
  return left;
}

const isVerb = (part) => part.startsWith("verb:");
const objects = (parts) => parts.filter((part) => !isVerb(part));

// From the moves and the parts chosen so far: the parts that may come next, and the move if it is whole.
// A verb that all the remaining moves share goes without saying. `ready` is a move that a longer one starts with.
function narrow(moves, chosen) {
  const left = moves.map((move) => ({ ...move, lacks: lacking(move.parts, chosen) })).filter((move) => move.lacks);
  const verbs = new Set(left.map((move) => move.parts[0]));
  const next = new Set(left.flatMap(({ lacks }) => (verbs.size === 1 && objects(lacks).length ? objects(lacks) : lacks)));
  const whole = chosen.length && verbs.size === 1 ? left.filter((move) => !objects(move.lacks).length) : [];
  // Moves that differ only in their order go by the order of the clicks.
  const inOrder = whole.find((move) => objects(move.parts).join() === objects(chosen).join());
  const only = whole.length === 1 ? whole[0] : inOrder;
  const done = whole.length === left.length ? only : undefined;
  return { left, next, done, ready: done ? [] : only ? [only] : whole };
}

function noun(element) {
  if (element.matches(".tk-seat")) return "a seat";
  if (element.matches(".tk-key")) return "a button";
  if (element.querySelector(".tk-number")) return "a numbered card";
  return element.matches(".tk-near *") ? "one of your cards" : element.matches(".tk-keys *") ? "one of these cards" : "a glowing card";
}

function make(tag, className, textContent, data = {}) {
  const element = Object.assign(document.createElement(tag), { className, textContent });
  Object.assign(element.dataset, data);
  return element;
}

function picker(el) {
  let question, moves = [], chosen = [];
  const spots = () => chosen.map(({ spot }) => spot);
  const parts = () => [...el.querySelectorAll(".tk-part")];
  // Like cards share a spot, so a choice also remembers which of them it was.
  const copyOf = (element) => parts().filter((other) => other.dataset.spot === element.dataset.spot).indexOf(element);
  const isChosen = (element) => chosen.some(({ spot, copy }) => spot === element.dataset.spot && copy === copyOf(element));

  function draw() {
    const box = el.querySelector(".tk-picker");
    const asked = box && box.dataset.moves + box.dataset.step;
    if (asked !== question) [question, moves, chosen] = [asked, box ? JSON.parse(box.dataset.moves) : [], []];
    if (!box) return;
    const { left, next, ready } = narrow(moves, spots());
    const nounOf = new Map(), read = [];
    for (const element of parts()) {
      const { spot } = element.dataset, raised = isChosen(element), open = next.has(spot) && !raised;
      element.classList.toggle("tk-offered", open);
      element.classList.toggle("tk-chosen", raised);
      element.tabIndex = open || raised ? 0 : -1;
      Object.assign(element, { role: "button", ariaPressed: raised, ariaDisabled: !open && !raised });
      if (open) nounOf.set(spot, noun(element));
      if (raised && element.title.includes(": ")) read.push(element.title);
      if (!isVerb(spot)) continue;
      // A verb that all the moves share needs no button, and a button says what it will do with the chosen card.
      element.hidden = moves.every((move) => move.parts[0] === spot && move.parts.length > 1);
      const meant = left.filter((move) => move.parts[0] === spot), small = element.querySelector("small");
      if (small) small.textContent = (chosen.length && meant.length === 1 && meant[0].effect) || (small.general ??= small.textContent);
    }
    const said = box.querySelector(".tk-keys").innerText;
    const text = read.findLast((title) => !said.includes(title.slice(title.indexOf(": ") + 2))) ?? "";
    // Name one kind of thing that every move needs, if there is one, and else all that can be clicked.
    const nouns = [...new Set(nounOf.values())].sort().reverse();
    const needed = (kind) => Math.min(...left.map(({ lacks }) => lacks.filter((part) => nounOf.get(part) === kind).length));
    const first = nouns.find(needed), needless = !chosen.length && nouns.join() === "a button";
    const wanted = first ? first + (needed(first) > 1 ? ` (${needed(first)} to go)` : "") : nouns.join(" or ");
    const lead = chosen.length ? "Now click" : first && nouns.length > 1 ? "First click" : "Click";
    const last = chosen.length && [...next].every((part) => narrow(moves, [...spots(), part]).done);
    const advice = needless || !wanted ? "" : `${lead} ${wanted}${last ? " to make the move" : ""}.`;
    const guide = box.querySelector(".tk-guide");
    guide.hidden = needless && moves.every(({ parts }) => narrow(moves, parts.slice(-1)).done);
    guide.replaceChildren(
      make("span", "", `${text} ${advice}`.trim()),
      ...ready.map(({ move }) => make("button", "tk-key tk-main", ready.length > 1 ? move : "That is all", { whole: move })),
      ...(chosen.length ? [make("button", "tk-key", "Unselect", { whole: "" })] : []),
    );
  }

  // The move, once it is whole. A second click on a raised part takes it back, unless it is a stack with more to give.
  function click(element) {
    const { spot, whole } = element.dataset, { next } = narrow(moves, spots());
    const again = element.matches(".tk-stack, .tk-key, .tk-seat") && next.has(spot);
    if (whole !== undefined) chosen = [];
    else if (isChosen(element) && !again) chosen = chosen.filter((one) => one.spot !== spot || one.copy !== copyOf(element));
    else {
      // A part that can't go with those chosen starts a new move, but never makes one.
      const fresh = !next.has(spot);
      if (fresh && !narrow(moves, []).next.has(spot)) return "";
      chosen = [...(fresh ? [] : chosen), { spot, copy: copyOf(element) }];
      const { done } = narrow(moves, spots());
      if (done) chosen = [];
      if (done && !fresh) return draw(), done.move;
    }
    draw();
    return whole;
  }
  return { draw, click };
}

const overflows = (element) => element.scrollHeight > element.clientHeight + 1;

// Where the felt has room, what lies on it is drawn larger. It grows again only for a new game, so that it keeps still.
function zoom(el) {
  const across = el.querySelector(".tk-play .tk-across"), steps = el.querySelector(".tk-log li:last-child")?.value ?? 0;
  if (!across?.clientHeight) return;
  if (!(steps >= el.steps)) el.zoom = LARGEST_ZOOM;
  el.steps = steps;
  const tooLarge = () => (el.style.setProperty("--zoom", el.zoom), overflows(across));
  while (tooLarge() && el.zoom > 1) el.zoom -= 0.125;
}

function arrange(el) {
  zoom(el);
  for (const more of el.querySelectorAll(".tk-more:not(.tk-folded)")) {
    more.open = !overflows(more.closest(".tk-across"));
    more.classList.toggle("tk-folded", !more.open);
  }
  for (const across of el.querySelectorAll(".tk-across")) if (overflows(across)) across.classList.add("tk-tight");
  for (const texts of el.querySelectorAll(".tk-texts")) {
    texts.hidden = false;
    texts.hidden = overflows(texts) && texts.clientHeight < 60;
  }
  // A large drawing moves only when its current part, with room on the right for what follows, would be out of sight.
  for (const pane of el.querySelectorAll(".tk-pan")) {
    const [frame, dot] = [pane, pane.querySelector("[aria-current] .tk-dot")].map((one) => one?.getBoundingClientRect());
    if (!dot) continue;
    if (dot.left < frame.left || dot.right > frame.right - 200) pane.scrollLeft += dot.left - frame.left - frame.width / 3;
    if (dot.top < frame.top || dot.bottom > frame.bottom - 20) pane.scrollTop += dot.top - frame.top - frame.height / 2;
  }
  for (const list of el.querySelectorAll(".tk-scroll")) {
    const current = list.querySelector("[aria-current]");
    const place = current && [current.offsetTop, list.scrollHeight, list.clientHeight].join();
    if (!current || place === list.place) continue;
    list.place = place;
    const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += offset - Math.max(0, list.clientHeight - current.offsetHeight) / 2;
  }
}

// Returns show(html). `keys()` lists the keys to report; `show.remove()` undoes the mounting.
function mount(el, send, keys = () => []) {
  el.classList.add("tk", "tk-surface", "tex2jax_ignore", "mathjax_ignore");
  el.tabIndex = -1;
  const moves = picker(el), listening = new AbortController();
  const on = (type, listener, target = el) => target.addEventListener(type, listener, { signal: listening.signal, capture: target !== el });
  const stepAt = (element) => JSON.parse(element?.closest("[data-step]")?.dataset.step ?? "null");
  let last = {};

  // If the focus is elsewhere when the mouse goes down, JupyterLab takes it back after the click, with the keys.
  on("pointerdown", () => el.contains(document.activeElement) || el.focus({ preventScroll: true }));
  on("click", (event) => {
    const target = event.target.closest("[data-click], [data-whole], .tk-part");
    const close = Math.hypot(event.screenX - last.screenX, event.screenY - last.screenY) < DOUBLE_CLICK.pixels;
    const second = event.detail > 1 || (event.detail && last.detail && close && event.timeStamp - last.timeStamp < DOUBLE_CLICK.milliseconds);
    if (!target || (second && !("repeat" in target.dataset && last.repeats))) return;
    const { screenX, screenY, timeStamp, detail } = event;
    last = { screenX, screenY, timeStamp, detail, repeats: "repeat" in target.dataset };
    if ("click" in target.dataset) return send({ click: target.dataset.click, step: stepAt(target) });
    const move = moves.click(target);
    if (move) send({ move, step: stepAt(el.querySelector(".tk-picker")) });
  });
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

  // Keys count anywhere in the surrounding panel, except in a control that has its own use for them.
  on("keydown", (event) => {
    const panel = el.closest(".tk-panel") ?? el, { target, key } = event;
    if (panel === el ? !el.contains(target) : target.closest?.(".tk-panel") !== panel) return;
    const held = event.ctrlKey || event.metaKey || event.altKey;
    // Plain keys are kept from JupyterLab, where "d d" deletes a cell. Ctrl+S and its kin go through.
    const saving = held && (!target.matches(FIELDS) || key.toLowerCase() === "s");
    // Its shortcuts match the focused element itself, so marking the surface alone would not do.
    for (const marked of el.contains(target) ? [el, target] : []) marked.toggleAttribute("data-lm-suppress-shortcuts", !saving);
    // JupyterLab would cancel the line break, and with it a form's submission.
    if (key === "Enter" && !held && !event.shiftKey && el.contains(target) && target.matches(FIELDS)) return event.stopPropagation();
    if (held || target.closest(`${FIELDS}, .noUi-handle`)) return;
    const pressable = ["Enter", " "].includes(key) && target.closest("[role=button], button, summary, a");
    if (pressable ? !el.contains(target) || target.matches("summary, a") : !keys().includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!pressable) send({ key });
    else if (!event.repeat) target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
  }, window);

  const sizes = new ResizeObserver(() => requestAnimationFrame(() => arrange(el)));
  sizes.observe(el);
  function show(html) {
    const focused = el.contains(document.activeElement) && document.activeElement, fresh = document.createElement("template");
    // The focused element may go, or stop being clickable, and JupyterLab would then get the keys.
    if (focused && !focused.matches(FIELDS)) el.focus({ preventScroll: true });
    const pressed = focused.dataset?.click;
    fresh.innerHTML = html;
    for (const small of el.querySelectorAll(".tk-keys small")) delete small.general;
    patch(el, fresh.content);
    moves.draw();
    if (focused) (focused.isConnected ? focused : el).focus({ preventScroll: true });
    // A box that a button opens takes the cursor, and comes into view.
    [...el.querySelectorAll("[data-after]")].find((box) => box.dataset.after === pressed)?.focus();
    for (const list of el.querySelectorAll(".tk-scroll")) sizes.observe(list);
    arrange(el);
  }
  show.remove = () => (listening.abort(), sizes.disconnect());
  return show;
}
