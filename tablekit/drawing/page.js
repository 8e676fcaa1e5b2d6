// The exported page. It follows surface.js in one script, and only arranges what the export wrote.

const AUTOPLAY_MILLISECONDS = 1500;
const SIGNPOSTS = 6;
const byId = (id) => document.getElementById(id);

async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

const seats = JSON.parse(byId("story").textContent);
const pictures = JSON.parse(await unpack("pictures"));
let seat = 0, node = 0, line = [], verdict = null, timer = null;
const step = (at) => seats[seat].steps[at];

function go(target) {
  node = target;
  line = [node];
  while (step(line[0]).before !== null) line.unshift(step(line[0]).before);
  while (step(line.at(-1)).after.length) line.push(step(line.at(-1)).after[0]);
  verdict = null;
}

const advance = (steps) => go(line[Math.max(0, Math.min(line.indexOf(node) + steps, line.length - 1))]);

function sidestep(steps) {
  const others = step(step(node).before)?.after ?? [node];
  go(others.at((others.indexOf(node) + steps) % others.length));
}

function sit(chosen) {
  seat = chosen;
  go(line.slice(0, line.indexOf(node) + 1).findLast(step));
}

const KEYS = {
  Home: () => advance(-Infinity), ArrowLeft: () => advance(-1), ArrowRight: () => advance(1), End: () => advance(Infinity),
  ArrowUp: () => sidestep(-1), ArrowDown: () => sidestep(1),
};

function receive({ click = "", key }) {
  const [verb, what] = click.split(" ");
  if (key) KEYS[key]();
  if (verb === "go") go(Number(what));
  if (verb === "guess") verdict = step(node).quiz.guesses[what][1];
  if (verb === "reveal") verdict = step(node).quiz.answer;
  draw();
}

function surface(id, keys = []) {
  const values = { value: "", _keys: keys };
  let changed;
  render({ el: byId(id), model: { get: (name) => values[name], on: (_, then) => (changed = then), send: receive } });
  return (html) => {
    values.value = html;
    changed();
  };
}

const setTable = surface("table", Object.keys(KEYS));
const [setWords, setMoves, setQuiz, setBanner] = ["words", "moves", "quiz", "banner"].map((id) => surface(id));
const chip = (click, label) => `<span class="tk-link tk-chip" role="button" tabindex="0" data-click="${click}">${label}</span>`;

function quiz({ prompt, guesses }) {
  const keys = guesses.map(([text], at) => {
    const key = Object.assign(document.createElement("button"), { className: "tk-key", textContent: text });
    key.dataset.click = `guess ${at}`;
    return key.outerHTML;
  });
  const said = verdict ?? chip("reveal", "Show the answer");
  return `<div class="tk-quiz">${prompt}<div role="status">${said}</div><div class="tk-tray tk-scroll">${keys.join("")}</div></div>`;
}

function draw() {
  const depth = line.indexOf(node), now = step(node), picture = pictures.steps[seat][node];
  const end = seats[seat].open && !now.quiz ? line.length : depth + 1;
  const items = line.slice(0, end).map((at) => `<li${at === node ? " aria-current=step" : ""}>${step(at).entry}</li>`);
  const ahead = now.quiz ? "" : line.slice(end).map((at) => step(at).signpost).filter(Boolean).slice(0, SIGNPOSTS).join(" ");
  const fork = line.findIndex((at, n) => n && n <= depth && step(line[n - 1]).after[0] !== at);
  const back = fork > 0 && chip(`go ${step(line[fork - 1]).after[0]}`, "Back to the main line");
  setTable(picture.table);
  setWords(now.annotation);
  setMoves(`<ol class="tk-moves tk-scroll">${items.join("")}</ol>${ahead && `<div>Ahead: ${ahead}</div>`}`);
  setQuiz(now.quiz ? quiz(now.quiz) : "");
  setBanner(back ? `<div class="tk-banner tk-aside">A variation from step ${fork}. ${back}</div>` : "");
  Object.assign(byId("slider"), { max: line.length - 1, value: depth });
  byId("count").textContent = `${depth} of ${line.length - 1}`;
  [...byId("seats").children].forEach((key, at) => key.setAttribute("aria-pressed", at === seat));
  if (now.quiz || depth === line.length - 1) autoplay(false);
  const [traces, layout] = structuredClone(pictures.figures[picture.figure]);
  const data = [...traces, ...(picture.dots ?? [])];
  window.Plotly?.react("figure", data, { ...pictures.layout, ...structuredClone(picture.layout ?? layout) }, pictures.config);
}

function autoplay(on) {
  clearInterval(timer);
  timer = on ? setInterval(receive, AUTOPLAY_MILLISECONDS, { key: "ArrowRight" }) : null;
  byId("autoplay").setAttribute("aria-pressed", on);
}

for (const key of Object.keys(KEYS)) byId(key)?.addEventListener("click", () => receive({ key }));
byId("autoplay").onclick = () => autoplay(timer === null);
byId("slider").oninput = ({ target }) => {
  [node, verdict] = [line[target.value], null];
  draw();
};
seats.forEach(({ label }, at) => {
  const key = Object.assign(document.createElement("button"), { className: "tk-key", textContent: label });
  key.onclick = () => {
    sit(at);
    draw();
  };
  byId("seats").append(key);
});
go(0);
draw();
document.head.append(Object.assign(document.createElement("script"), { textContent: await unpack("plotly") }));
draw();
