// A student's phone or the teacher's page: it shows what the server paints, and keeps the socket alive.
// Out go {hello: token} and then surface.js's events; in come {html, seconds}, {token}, {file, text} and {} for a pulse.

const PULSE_MILLISECONDS = 5000, ANSWER_MILLISECONDS = 6000, RETRY_MILLISECONDS = 1500;
const FINAL = 4000; // A socket closed with this code must not come back by itself.
const screenEl = document.getElementById("screen"), lineEl = document.getElementById("line");
const asked = new URLSearchParams(location.search), teaching = location.pathname.endsWith("/teacher");
const slot = `tablekit ${location.pathname}`;
let socket, overdue, retry, deadline, ended, token = asked.get("token");

// A tab keeps its own seat, and a new tab takes the browser's last. Where storage is forbidden, the page alone remembers.
function remember(value) {
  token = value;
  try {
    for (const store of teaching ? [sessionStorage] : [sessionStorage, localStorage]) store.setItem(slot, value);
  } catch {}
}
try {
  token = (teaching && token) || (sessionStorage.getItem(slot) ?? localStorage.getItem(slot));
} catch {}
if (token) remember(token);
// The teacher's token must not stay in a projected address bar.
if (teaching) history.replaceState(null, "", location.pathname);

function send(event) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(event));
  // A sleeping phone loses its socket without being told.
  overdue ??= setTimeout(lost, ANSWER_MILLISECONDS);
}

function drop() {
  overdue = clearTimeout(overdue);
  clearTimeout(retry);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = null;
}

function lost({ code, reason } = {}) {
  drop();
  ended = code === FINAL;
  lineEl.textContent = reason || "Reconnecting… Your seat is kept.";
  if (!ended) retry = setTimeout(connect, RETRY_MILLISECONDS * (0.3 + Math.random()));
}

function connect() {
  drop();
  socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
  overdue = setTimeout(lost, 2 * ANSWER_MILLISECONDS);
  socket.onopen = () => send({ hello: token, teacher: teaching });
  socket.onclose = lost;
  socket.onmessage = ({ data }) => {
    overdue = clearTimeout(overdue);
    lineEl.textContent = "";
    receive(JSON.parse(data));
  };
}

function receive(message) {
  if (message.token) remember(message.token);
  if (message.file) {
    const href = URL.createObjectURL(new Blob([message.text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: message.file }).click();
  }
  if (!message.html) return;
  const myTurn = () => Boolean(screenEl.querySelector(".tk-your-turn")), before = myTurn();
  show(message.html);
  document.title = myTurn() ? "Your turn" : "tablekit class";
  if (myTurn() && !before && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
  const code = screenEl.querySelector("[name=code]");
  if (code) code.value ||= asked.get("code") ?? "";
  deadline = message.seconds == null ? null : Date.now() + 1000 * message.seconds;
  count();
}

function count() {
  const clock = screenEl.querySelector(".tk-clock");
  if (clock) clock.textContent = deadline ? `${Math.max(0, Math.ceil((deadline - Date.now()) / 1000))} s` : "";
}

const show = mount(screenEl, (event) => (event.click === "someone else" ? ((token = null), connect()) : send(event)));
screenEl.addEventListener("input", ({ target }) => {
  for (const twin of target.closest(".tk-question")?.querySelectorAll("input") ?? []) if (twin !== target) twin.value = target.value;
});
const wake = () => document.hidden || ended || connect();
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
setInterval(() => send({}), PULSE_MILLISECONDS);
setInterval(count, 250);
connect();
