// Makes things fit the room that they have: a table is scaled, a belief's grid may become a list, and a list scrolls.

// The ways to draw a table, best first: the width of a small card, the size of text, whether a seat's labels go
// beside its cards to save height, and whether the words that matter least are left to hover and tap.
// Text keeps at least 12 px until nothing else fits.
const LAYOUTS = [
  ...[72, 64, 56, 48, 43, 38, 34, 31, 28, 26, 24, 22, 20, 18].map((card) => ({ card, text: Math.min(20, Math.max(12, Math.round(card * 0.38))) })),
  ...[22, 20, 17].map((card) => ({ card, text: 12, inline: true })),
  ...[20, 17, 15].flatMap((card) => [false, true].map((inline) => ({ card, text: 12, inline, terse: true }))),
  ...[15, 13, 11, 9, 7].flatMap((card) => [false, true].map((inline) => ({ card, text: card * 0.72, inline, terse: true }))),
];
const PLAIN = LAYOUTS.findIndex(({ inline }) => inline), ROOMY = 48, TIGHT = 22, LEAST_CELL = 23;
// How much of the legend to show, best first, and the smallest card that it is worth. A phone has no room for it.
const LEGENDS = [["whole", 22], ["cards", 20]], LEGEND_WIDTH = 420;

function scale(table, { card, text, inline, terse }) {
  const places = table.querySelector(".tk-band .tk-track .tk-cards")?.querySelectorAll(".tk-card").length;
  table.style.setProperty("--u", `${card}px`);
  table.style.setProperty("--t", `${text}px`);
  if (places) table.style.setProperty("--track", `${(table.clientWidth - card * 0.3 - 12) / places - Math.max(2, card * 0.08)}px`);
  table.dataset.size = card >= ROOMY ? "roomy" : card <= TIGHT ? "tight" : "usual";
  table.toggleAttribute("data-inline", Boolean(inline));
  table.toggleAttribute("data-terse", Boolean(terse));
}

function isInView(table) {
  const felt = table.querySelector(".tk-felt"), edge = felt.getBoundingClientRect();
  const inside = (part) => {
    const { left, right, bottom } = part.getBoundingClientRect();
    return left >= edge.left - 1 && right <= edge.right + 1 && bottom <= edge.bottom;
  };
  const parts = [...felt.querySelectorAll(".tk-seat, .tk-middle > *, .tk-band > *")];
  return felt.scrollHeight <= felt.clientHeight + 1 && felt.scrollWidth <= felt.clientWidth + 1 && parts.every(inside);
}

// The best layout that fits. So that the table keeps still from step to step, it grows only by two sizes or more.
function fitTable(table) {
  if (!table.clientWidth) return;
  const fits = (at) => (scale(table, LAYOUTS[at]), isInView(table));
  const room = `${table.clientWidth} ${table.dataset.seenBy} ${table.querySelectorAll(".tk-seat").length}`;
  let low = LAYOUTS.findIndex(({ card }) => card <= Math.max(table.clientWidth / 7, 20)), high = PLAIN;
  const kept = table.room === room && table.layout < PLAIN ? table.layout : null;
  // Trying a size costs a layout, so a larger one is tried again only once the table holds less or has more height.
  const load = table.getElementsByTagName("*").length / table.clientHeight;
  const mayGrow = kept - 2 >= low && !(load > 0.95 * table.load);
  if (mayGrow || kept === null) table.load = load;
  if (kept !== null && !(mayGrow && fits(kept - 2)) && fits(kept)) return;
  const hasRoom = ([much, least]) => {
    table.dataset.legend = much;
    return fits(LAYOUTS.findIndex(({ card }) => card === least));
  };
  if (!table.querySelector(".tk-table-legend") || table.clientWidth < LEGEND_WIDTH || !LEGENDS.some(hasRoom)) delete table.dataset.legend;
  // The plain layouts only get smaller, so they can be halved. The rest are tried in turn.
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fits(middle)) high = middle;
    else low = middle + 1;
  }
  while (!fits(low) && low < LAYOUTS.length - 1) low += 1;
  Object.assign(table, { room, load, layout: low });
}

function fitGrid(grid) {
  const columns = Number(grid.style.getPropertyValue("--columns"));
  const finger = grid.querySelector("[data-click]") ? parseFloat(getComputedStyle(grid).getPropertyValue("--touch")) : 0;
  if (grid.clientWidth) grid.classList.toggle("tk-listed", finger > 0 || grid.parentElement.clientWidth < columns * LEAST_CELL);
}

// A large drawing moves only when its current part, with room on the right for what follows, would be out of sight.
function pan(pane) {
  const frame = pane.getBoundingClientRect(), dot = pane.querySelector("[aria-current] .tk-dot")?.getBoundingClientRect();
  if (!dot) return;
  if (dot.left < frame.left || dot.right > frame.right - 200) pane.scrollLeft += dot.left - frame.left - frame.width / 3;
  if (dot.top < frame.top || dot.bottom > frame.bottom - 20) pane.scrollTop += dot.top - frame.top - frame.height / 2;
}

function scrollToCurrent(list) {
  const current = list.querySelector("[aria-current]");
  const place = current && [current.offsetTop, list.scrollHeight, list.clientHeight].join();
  if (!current || place === list.place) return;
  list.place = place;
  const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
  list.scrollTop += offset - Math.max(0, list.clientHeight - current.offsetHeight) / 2;
}

function arrange(el) {
  for (const table of el.querySelectorAll(".tk-table")) {
    fitTable(table);
    drawArrows(table);
  }
  el.querySelectorAll(".tk-grid").forEach(fitGrid);
  el.querySelectorAll(".tk-pan").forEach(pan);
  el.querySelectorAll(".tk-scroll").forEach(scrollToCurrent);
}
