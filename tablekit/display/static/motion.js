// Cards travel and turn over. The page is always in its final state first: a motion is drawn over it and delays nothing.
// It uses only what the table's HTML says, which is no more than its viewer knows.

const FLIGHT_MILLISECONDS = 480, TURN_MILLISECONDS = 380, MOST_ARROWS = 7;
const SVG = "http://www.w3.org/2000/svg";
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

const flightsOf = (table) => JSON.parse(table.dataset.flights ?? "[]");
const zoneOf = (spot) => spot.replace(/[/#].*/, "");

// The card at a spot. If it has gone, its zone, its zone's seat or the middle of the table stands in.
function elementAt(table, spot) {
  const at = (name) => [...table.querySelectorAll(`[data-spot="${CSS.escape(name)}"]`)].pop();
  const zone = zoneOf(spot);
  return (spot !== zone && at(spot)) || at(zone)?.querySelector(".tk-cards") || at(zone.split(":").pop())?.querySelector(".tk-plate") || table.querySelector(".tk-middle");
}

function placeOf(table, element) {
  const { left, top, width, height } = element.getBoundingClientRect(), frame = table.getBoundingClientRect();
  return { x: left + width / 2 - frame.left - table.clientLeft, y: top + height / 2 - frame.top - table.clientTop, width: element.matches(".tk-back.tk-stack") ? width * 1.6 : width, height };
}

// A curve from the edge of one thing to the edge of another, and its head.
function arrow(from, to) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) * 0.16, y: (from.y + to.y) / 2 - (to.x - from.x) * 0.16 };
  const edge = ({ x, y, width, height }) => {
    const across = Math.min(width, 70) / 2 + 4, down = Math.min(height, 90) / 2 + 4;
    // Cards lie side by side, so a curve from another row meets the top or the bottom, where its head covers none.
    if (Math.abs(bend.y - y) > down) return { x, y: y + Math.sign(bend.y - y) * down };
    const out = Math.min(1, across / Math.abs(bend.x - x));
    return { x: x + (bend.x - x) * out, y: y + (bend.y - y) * out };
  };
  const start = edge(from), end = edge(to), angle = Math.atan2(end.y - bend.y, end.x - bend.x);
  if (length < 60 || Math.hypot(end.x - start.x, end.y - start.y) < 24) return ["", ""];
  const barb = (turn) => `${end.x - 12 * Math.cos(angle + turn)} ${end.y - 12 * Math.sin(angle + turn)}`;
  return [`M${start.x} ${start.y}Q${bend.x} ${bend.y} ${end.x} ${end.y}`, `M${barb(0.45)}L${end.x} ${end.y}L${barb(-0.45)}Z`];
}

// The last move stays on the felt as arrows, one for each pair of zones. A deal would only be a tangle.
function drawArrows(table) {
  for (const layer of table.querySelectorAll(":scope > .tk-arrows")) layer.remove();
  const plate = (seat) => table.querySelector(`${seat} .tk-plate`);
  const ways = new Map(flightsOf(table).map((flight) => [flight.map(zoneOf).join(), flight.map((spot) => elementAt(table, spot))]));
  for (const seat of JSON.parse(table.dataset.pointed ?? "[]")) ways.set(seat, [plate(".tk-mover"), plate(`[data-spot="p${seat}"]`)]);
  if (!table.clientWidth || !ways.size || ways.size > MOST_ARROWS || (ways.size > 2 && !table.querySelector(".tk-mover"))) return;
  const arrows = [...ways.values()].map(([from, to]) => arrow(placeOf(table, from), placeOf(table, to)));
  // The curves pass under the cards, and the heads lie over them.
  ["tk-arrows", "tk-arrows tk-arrow-tips"].forEach((look, part) => {
    const layer = document.createElementNS(SVG, "svg"), path = document.createElementNS(SVG, "path");
    path.setAttribute("d", arrows.map((one) => one[part]).join(""));
    layer.setAttribute("class", look);
    layer.append(path);
    table.append(layer);
  });
}

// What a motion needs of a table that is about to be replaced. It also ends the motions that are under way.
function remember(table) {
  for (const motion of table.getAnimations({ subtree: true })) motion.cancel();
  for (const card of table.querySelectorAll(".tk-flying")) card.remove();
  if (stillness.matches) return null;
  const cards = [...table.querySelectorAll(".tk-card[data-spot]")];
  return {
    steps: Number(table.dataset.steps),
    seenBy: table.dataset.seenBy,
    flights: flightsOf(table),
    places: new Map(cards.map((card) => [card.dataset.spot, placeOf(table, card)])),
    faces: new Map(cards.map((card) => [card.dataset.spot, card.cloneNode(true)])),
    turned: new Set(cards.filter((card) => card.matches(".tk-turned")).map((card) => zoneOf(card.dataset.spot))),
  };
}

function fly(table, was, source, target, delay) {
  const landing = elementAt(table, target), lands = landing.matches(".tk-card");
  const from = was.places.get(source) ?? placeOf(table, elementAt(table, source)), to = placeOf(table, landing);
  const faces = [lands && landing, was.faces.get(source)].filter(Boolean);
  const card = (faces.find((face) => !face.matches(".tk-back")) ?? make("span", "tk-card tk-back", "")).cloneNode(true);
  Object.assign(card, { className: `tk-card tk-flying${card.matches(".tk-back") ? " tk-back" : ""}`, ariaHidden: true });
  for (const name of ["data-spot", "role", "tabindex"]) card.removeAttribute(name);
  for (const extra of card.querySelectorAll("u, s")) extra.remove();
  table.append(card);
  const size = (place, isCard) => (isCard ? place.height / card.offsetHeight : 1);
  const at = ({ x, y }, grown, turn) => ({ transform: `translate(calc(${x}px - 50%), calc(${y}px - 50%)) scale(${grown}) rotate(${turn}deg)` });
  const halfway = { x: (from.x + to.x) / 2 + (to.y - from.y) * 0.08, y: (from.y + to.y) / 2 - (to.x - from.x) * 0.08 };
  const path = [at(from, size(from, was.places.has(source)), 0), at(halfway, 1.5, -10), at(to, size(to, lands), 0)];
  const flight = card.animate(path.map((frame) => ({ ...frame, visibility: "visible" })), { duration: FLIGHT_MILLISECONDS, delay, easing: "ease-in-out" });
  card.style.visibility = "hidden";
  flight.onfinish = () => card.remove();
  if (lands && !landing.matches(".tk-stack")) landing.animate({ opacity: [0, 0] }, FLIGHT_MILLISECONDS + delay);
}

function turnOver(cards, delay) {
  const back = { background: "#27407c", color: "transparent" }, stagger = Math.min(60, 700 / cards.length);
  const frames = [{ ...back, scale: "1 1" }, { ...back, scale: "0 1.1", offset: 0.5 }, { scale: "0 1.1", offset: 0.5 }, { scale: "1 1" }];
  cards.forEach((card, at) => card.animate(frames, { duration: TURN_MILLISECONDS, delay: delay + at * stagger, fill: "backwards" }));
  return delay + (cards.length ? TURN_MILLISECONDS + cards.length * stagger : 0);
}

// Plays the step that led to this table, or on going back, plays the step that was left in reverse.
function animate(table, was) {
  if (!was || was.seenBy !== table.dataset.seenBy) return;
  const forwards = Number(table.dataset.steps) === was.steps + 1, backwards = Number(table.dataset.steps) === was.steps - 1;
  if (!forwards && !backwards) return;
  const flights = forwards ? flightsOf(table) : was.flights.map(([source, target]) => [target, source]).reverse();
  let end = 0;
  flights.forEach(([source, target], at) => {
    // A card that goes on from where another has just come waits for it.
    const waits = flights.slice(0, at).some(([, earlier]) => zoneOf(earlier) === zoneOf(source)) && flights.length <= 3;
    const delay = (waits ? FLIGHT_MILLISECONDS * 0.8 : 0) + at * Math.min(70, 500 / flights.length);
    fly(table, was, source, target, delay);
    end = Math.max(end, delay + FLIGHT_MILLISECONDS);
  });
  const inTurnedZone = (card) => was.turned.has(zoneOf(card.dataset.spot));
  const turning = forwards ? table.querySelectorAll(".tk-turned") : [...table.querySelectorAll(".tk-back[data-spot]")].filter(inTurnedZone);
  end = turnOver([...turning], end);
  if (!forwards) return;
  for (const news of table.querySelectorAll(".tk-remark:last-of-type, .tk-marker")) news.animate({ scale: [1.25, 1] }, 250);
  // The ending: after the cards have turned, what decided it lights up, and then the winner is named.
  const later = (delay) => ({ duration: 400, delay, fill: "backwards", easing: "ease-out" });
  for (const zone of table.querySelectorAll(".tk-decisive")) zone.animate([{ boxShadow: "none", background: "none" }, {}], later(end));
  table.querySelector(".tk-verdict")?.animate({ opacity: [0, 1, 1], scale: [0.4, 1.15, 1] }, later(end + 300));
}
