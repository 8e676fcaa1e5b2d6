// The exported page. The export has painted every screen and pane, and says where each control leads.

async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const painted = JSON.parse(await unpack("screens"));
const reading = { screen: painted.screens[0], pane: painted.screens[0].worlds, tab: "worlds", hindsight: false };
const joined = (lines) => lines.map((line) => painted.lines[line]).join("\n");

// The screen's HTML, with its slots filled for the open tab.
function assembled({ screen, pane, tab, hindsight }) {
  const holder = document.createElement("template"), worlds = painted.panes[pane];
  holder.innerHTML = joined(screen.html);
  const find = (selector) => holder.content.querySelector(selector);
  const paneSlot = find("[data-slot=pane]");
  paneSlot.innerHTML = joined(tab === "worlds" ? worlds.html : screen[tab]);
  paneSlot.dataset.key = tab;
  if (tab === "moves") find(".tk-pane-notice").replaceChildren();
  if (tab === "worlds" && worlds.table.length) find("[data-slot=table]").outerHTML = joined(worlds.table);
  find("[data-slot=strip]").innerHTML = joined((hindsight ? painted.screens[screen.end] : screen).strip);
  find(".tk-hindsight").setAttribute("aria-pressed", hindsight);
  for (const button of holder.content.querySelectorAll(".tk-tab[data-click]")) {
    button.setAttribute("aria-selected", button.dataset.click === `tab ${tab}`);
  }
  return holder.innerHTML;
}

function follow({ click, value, key, move }) {
  const action = move ? `move ${move}` : painted.keys[key] ?? `${click} ${value ?? ""}`.trim();
  const [name, subject] = action.split(" "), { screen } = reading;
  const next = name === "step" ? painted.sliders[screen.slider][subject] : screen.leads[action];
  if (name === "tab") reading.tab = subject;
  else if (name === "hindsight") reading.hindsight = !reading.hindsight;
  else if (next === undefined) reading.pane = painted.panes[reading.pane].leads[action] ?? reading.pane;
  else Object.assign(reading, { screen: painted.screens[next], pane: painted.screens[next].worlds });
  showScreen(assembled(reading));
}

const showScreen = mount(document.getElementById("screen"), follow, () => Object.keys(painted.keys));
showScreen(assembled(reading));
