// Makes things fit the room that they have: a table is scaled, a belief's grid may become a list, and a list scrolls.

// The width of a small card, from large to small. Text keeps at least 12 px until the last few.
const CARD_WIDTHS = [72, 64, 56, 48, 43, 38, 34, 31, 28, 26, 24, 22, 20, 18, 17, 16, 15, 13, 11, 9];
const ROOMY = 48, TIGHT = 22, LEAST_CELL = 23;
const textSize = (width) => (width >= 17 ? Math.min(20, Math.max(12, Math.round(width * 0.38))) : width * 0.7);

function scale(table, rung) {
  const width = CARD_WIDTHS[rung], places = table.querySelector(".tk-band .tk-track .tk-cards")?.querySelectorAll(".tk-card").length;
  table.style.setProperty("--u", `${width}px`);
  table.style.setProperty("--t", `${textSize(width)}px`);
  if (places) table.style.setProperty("--track", `${(table.clientWidth - width * 0.3 - 12) / places - Math.max(2, width * 0.08)}px`);
  table.dataset.size = width >= ROOMY ? "roomy" : width <= TIGHT ? "tight" : "usual";
}

function fitsAt(table, rung) {
  scale(table, rung);
  const felt = table.querySelector(".tk-felt"), edge = felt.getBoundingClientRect();
  const inside = (part) => {
    const { left, right, bottom } = part.getBoundingClientRect();
    return left >= edge.left - 1 && right <= edge.right + 1 && bottom <= edge.bottom;
  };
  const parts = [...felt.querySelectorAll(".tk-seat, .tk-middle > *, .tk-band > *")];
  return felt.scrollHeight <= felt.clientHeight + 1 && felt.scrollWidth <= felt.clientWidth + 1 && parts.every(inside);
}

// The largest size that fits. So that the table keeps still from step to step, it grows only by two sizes or more.
function fitTable(table) {
  if (!table.clientWidth) return;
  const room = `${table.clientWidth} ${table.parentElement.clientHeight} ${table.dataset.seenBy} ${table.querySelectorAll(".tk-seat").length}`;
  let low = CARD_WIDTHS.findIndex((width) => width <= Math.max(table.clientWidth / 7, 20)), high = CARD_WIDTHS.length - 1;
  const kept = table.room === room ? table.rung : undefined;
  if (kept !== undefined && !(kept - 2 >= low && fitsAt(table, kept - 2)) && fitsAt(table, kept)) return;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fitsAt(table, middle)) high = middle;
    else low = middle + 1;
  }
  scale(table, low);
  Object.assign(table, { room, rung: low });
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
