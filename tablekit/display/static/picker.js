// Puts a move together from clicks on its parts. It offers only what can still become a legal move, says why the rest
// can't be chosen, and asks before a move that carries a warning.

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
const isOffTable = (part) => part.startsWith("/");

// From the moves and the parts chosen so far: the parts that may come next, and the move if it is whole.
// A verb that all the remaining moves share goes without saying. `ready` is a move that a longer one starts with.
function narrow(moves, chosen) {
  const several = moves.some((move) => move.parts[0] !== moves[0].parts[0]);
  // Beside other verbs, a move that names cards starts only with a click on its own verb.
  const waits = ({ parts }) => several && isVerb(parts[0]) && parts.some(isOffTable) && !chosen.includes(parts[0]);
  const open = chosen.length ? moves.filter((move) => !waits(move)) : moves;
  const left = open.map((move) => ({ ...move, lacks: lacking(move.parts, chosen) })).filter((move) => move.lacks);
  const verbs = new Set(left.map((move) => move.parts[0]));
  const wanted = (move) => (waits(move) ? [move.parts[0]] : verbs.size === 1 && objects(move.lacks).length ? objects(move.lacks) : move.lacks);
  const next = new Set(left.flatMap(wanted));
  const whole = chosen.length && verbs.size === 1 ? left.filter((move) => !objects(move.lacks).length) : [];
  // Moves that differ only in their order go by the order of the clicks.
  const inOrder = whole.find((move) => objects(move.parts).join() === objects(chosen).join());
  const only = whole.length === 1 ? whole[0] : inOrder;
  const done = whole.length === left.length ? only : undefined;
  return { left, next, done, ready: done ? [] : only ? [only] : whole };
}

// Does every move with this part still lack a card from the table? The part may be clicked, but doesn't look ready.
function awaitsCard(left, spot) {
  return left.every(({ lacks }) => !lacks.includes(spot) || lacks.some((part) => /^(?!move:|word ).+\//.test(part)));
}

function noun(element) {
  if (element.matches(".tk-seat")) return "a seat";
  if (element.matches(".tk-key")) return "a button";
  if (element.matches(".tk-row *")) return "a numbered card";
  return element.matches(".tk-near *") ? "one of your cards" : element.matches(".tk-keys *") ? "one of these cards" : "a glowing card";
}

function nameOf(element) {
  return (element.querySelector(element.matches(".tk-seat") ? ".tk-name" : "b, .tk-back > small") ?? element.querySelector("em") ?? element).textContent;
}

// Names one kind of thing that every remaining move needs, if there is one, and else all that can be clicked.
function advice(moves, chosen, nounOf) {
  const { left, next } = narrow(moves, chosen);
  const nouns = [...new Set(nounOf.values())].sort().reverse();
  if (!nouns.length || (!chosen.length && nouns.join() === "a button")) return "";
  const needed = (kind) => Math.min(...left.map(({ lacks }) => lacks.filter((part) => nounOf.get(part) === kind).length));
  const first = nouns.find(needed);
  const wanted = first ? first + (needed(first) > 1 ? ` (${needed(first)} to go)` : "") : nouns.join(" or ");
  const lead = chosen.length ? "Now click" : first && nouns.length > 1 ? "First click" : "Click";
  const makes = ({ done }) => done && !done.warning;
  const last = chosen.length && [...next].every((part) => makes(narrow(moves, [...chosen, part])));
  return `${lead} ${wanted}${last ? " to make the move" : ""}.`;
}

function picker(el) {
  let question, moves = [], barred = [], chosen = [], why = "", confirming = null;
  const box = () => el.querySelector(".tk-picker");
  const spots = () => chosen.map(({ spot }) => spot);
  const candidates = () => [...el.querySelectorAll("[data-asked] :is(.tk-card, .tk-seat)[data-spot], .tk-keys [data-spot]")];
  // Like cards share a spot, so a choice also remembers which of them it was.
  const copyOf = (element) => candidates().filter((other) => other.dataset.spot === element.dataset.spot).indexOf(element);
  const isChosen = (element) => spots().includes(element.dataset.spot) && chosen.some(({ spot, copy }) => spot === element.dataset.spot && copy === copyOf(element));
  const reasonAgainst = (spot) => barred.find(([parts]) => parts.includes(spot) && lacking([...spots(), spot], parts))?.[1];

  // Where a move takes just one thing of a kind, a click on another takes the place of the one that was chosen.
  function swapped(spot) {
    if (reasonAgainst(spot)) return undefined;
    const family = (part) => part.replace(/(?<=[/#:])[^/#:]*$|(?<=^p)\d+$/, "");
    return chosen.findLast((one) => {
      const { left, next } = narrow(moves, chosen.filter((other) => other !== one).map((other) => other.spot));
      const single = left.every(({ parts }) => !(parts.includes(spot) && parts.includes(one.spot)));
      const kin = left.some(({ parts }) => parts.filter((part) => family(part) === family(spot)).length > 1);
      return family(one.spot) === family(spot) && next.has(spot) && single && (!kin || isOffTable(spot));
    });
  }

  function draw() {
    const asked = box() && box().dataset.moves + box().dataset.step;
    if (asked !== question) {
      question = asked;
      moves = JSON.parse(box()?.dataset.moves ?? "[]");
      barred = JSON.parse(box()?.dataset.barred ?? "[]");
      reset();
    }
    if (!box()) return;
    const { left, next, ready } = narrow(moves, spots());
    const used = new Set(moves.flatMap((move) => move.parts));
    // Cards to name stay out of the way until their verb is chosen, and then the verbs make room for them.
    const naming = [...next, ...spots()].some(isOffTable), verb = naming && spots().find(isVerb);
    const nounOf = new Map();
    let reading = "";
    for (const element of candidates()) {
      const { spot } = element.dataset;
      element.classList.toggle("tk-barred", !isChosen(element) && Boolean(reasonAgainst(spot)) && !next.has(spot));
      if (!used.has(spot)) continue;
      const raised = isChosen(element), open = next.has(spot) && !raised && !confirming;
      element.classList.add("tk-part");
      element.classList.toggle("tk-offered", open);
      element.classList.toggle("tk-chosen", raised);
      element.classList.toggle("tk-early", open && !element.matches(".tk-card") && awaitsCard(left, spot));
      element.tabIndex = open || raised ? 0 : -1;
      Object.assign(element, { role: "button", ariaPressed: raised, ariaDisabled: !open && !raised });
      if (open) nounOf.set(spot, noun(element));
      if (raised && !verb && element.title.includes(": ")) reading = element.title;
      if (isOffTable(spot)) element.hidden = !naming;
      if (isVerb(spot)) describeVerb(element, left);
      if (verb && element.matches(".tk-key") && element.closest(".tk-tray").querySelector('[data-spot^="verb:"]')) element.hidden = true;
      else if (spot.startsWith("move:")) element.hidden = false;
      if (spot === verb) reading = `${nameOf(element)}.`;
    }
    if (!verb && box().querySelector(".tk-keys").textContent.includes(reading.slice(reading.indexOf(": ") + 2))) reading = "";
    box().classList.toggle("tk-confirming", Boolean(confirming));
    guide(why || `${reading} ${advice(moves, spots(), nounOf)}`.trim(), ready);
  }

  // A verb that all the moves share needs no button, and a button says what it will do with the chosen card.
  function describeVerb(element, left) {
    const { spot } = element.dataset, small = element.querySelector("small");
    element.hidden = moves.every((move) => move.parts[0] === spot && move.parts.length > 1);
    const meant = left.filter((move) => move.parts[0] === spot);
    if (small) small.textContent = (chosen.length && meant.length === 1 && meant[0].effect) || small.dataset.general;
  }

  function guide(words, ready) {
    const line = box().querySelector(".tk-guide");
    if (confirming) {
      const parts = candidates().filter(isChosen), verb = parts.find((element) => isVerb(element.dataset.spot));
      const what = `${verb ? nameOf(verb) : ""} ${parts.filter((element) => element !== verb).map(nameOf).join(", ")}`.trim();
      line.replaceChildren(
        make("span", "tk-why", confirming.warning),
        make("button", "tk-key", "Go back", { whole: "" }),
        make("button", "tk-key tk-grave", `Yes, I am sure${what && `: ${what}`}`, { whole: confirming.move }),
      );
    } else {
      line.replaceChildren(
        make("span", why ? "tk-why" : "", words),
        ...ready.map(({ move }) => make("button", "tk-key tk-main", ready.length > 1 ? move : "That is all", { whole: move })),
        ...(chosen.length ? [make("button", "tk-key", "Unselect", { whole: "" })] : []),
      );
    }
    line.hidden = !confirming && !words && moves.every(({ parts }) => narrow(moves, parts.slice(-1)).done);
  }

  function reset() {
    chosen = [];
    why = "";
    confirming = null;
  }

  // The move to send, unless it has a warning that is still to be confirmed.
  function finish(move) {
    if (move?.warning && confirming?.move !== move.move) {
      confirming = move;
      return "";
    }
    reset();
    return move?.move ?? "";
  }

  function choose(element) {
    const { spot, whole } = element.dataset;
    if (whole !== undefined) return finish(moves.find(({ move }) => move === whole));
    if (confirming) return "";
    why = "";
    const { next } = narrow(moves, spots());
    // A second click on a raised part takes it back, unless it is a stack with more to give.
    if (isChosen(element) && !(element.matches(".tk-stack, .tk-key, .tk-seat") && next.has(spot))) {
      chosen = chosen.filter((one) => one.spot !== spot || one.copy !== copyOf(element));
      if (!narrow(moves, spots()).left.length) reset();
      return "";
    }
    const part = { spot, copy: copyOf(element) };
    if (next.has(spot)) {
      chosen.push(part);
      const { done } = narrow(moves, spots());
      return done ? finish(done) : "";
    }
    // A change of mind never makes a move by itself.
    const replaced = swapped(spot);
    if (replaced) chosen = chosen.map((one) => (one === replaced ? part : one));
    else why = reasonAgainst(spot) ?? refusal(element);
    if (replaced && narrow(moves, spots()).done) reset();
    return "";
  }

  function refusal(element) {
    const others = candidates().filter(isChosen).map(nameOf);
    if (element.matches(".tk-part") && others.length) return `${nameOf(element)} can't go with ${others.join(" and ")}. Unselect first.`;
    return box().dataset.refusal ?? `${nameOf(element)} is not a choice now.`;
  }

  // Does a click on this mean a choice, whether or not it is allowed?
  function target(clicked) {
    const card = clicked.closest("[data-whole], .tk-part:not(.tk-seat), .tk-barred");
    const seat = el.querySelector(".tk-seat.tk-part") && !clicked.closest(".tk-own") && clicked.closest("[data-asked] .tk-seat");
    return card ?? (seat || null);
  }

  function click(element) {
    const move = choose(element);
    draw();
    return move;
  }

  // Where the keyboard goes next. Before a grave move, that is the way back.
  const first = () => el.querySelector(".tk-confirming [data-whole]") ?? [...el.querySelectorAll(".tk-part.tk-offered, [data-whole]")].find((part) => !part.hidden);
  return { draw, click, target, first };
}
