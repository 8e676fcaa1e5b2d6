
// The exported page, after surface.js. The export has painted every screen and says where each control leads.
const byId = (id) => document.getElementById(id);

async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const { screens, pieces, keys, layout, config } = JSON.parse(await unpack("screens"));
let screen = screens[0];

function draw() {
  show(screen.html.map((piece) => pieces[piece]).join("\n"));
  if (!window.Plotly || !byId("figure").clientWidth) return;
  const [traces, shape] = JSON.parse(pieces[screen.figure]);
  Plotly.react("figure", traces, { ...layout, ...shape }, config);
}

const show = mount(byId("screen"), ({ click, value, key, move }) => {
  const action = move ? `move ${move}` : keys[key] ?? `${click} ${value ?? ""}`.trim();
  screen = screens[screen.leads[action] ?? pieces[screen.steps][action]] ?? screen;
  draw();
}, () => Object.keys(keys));

draw();
document.head.append(Object.assign(document.createElement("script"), { textContent: await unpack("plotly") }));
draw();
addEventListener("resize", draw);
