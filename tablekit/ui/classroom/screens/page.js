// A student's phone or the teacher's page: it shows what the server paints, and keeps the socket alive.
// Out go {hello: token} and then the screen's events. In come {html, seconds}, {token}, {file, text} and {} for a pulse.

const PULSE_MILLISECONDS = 5000;
const ANSWER_MILLISECONDS = 6000;
const RETRY_MILLISECONDS = 1500;
const FINAL = 4000; // A socket closed with this code must not come back by itself.
const CLOSED = 4001; // The teacher has closed the class. The page says so until the class is hosted again.
const RECONNECTING = "Reconnecting… Your seat is kept.";

const screenEl = document.getElementById("screen");
const lineEl = document.getElementById("line");
const asked = new URLSearchParams(location.search);
const teaching = location.pathname.endsWith("/teacher");
const slot = `tablekit ${location.pathname}`;
let token = asked.get("token");
let socket, overdue, retry, deadline, closedWith;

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

function sendToServer(event) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(event));
  // A sleeping phone loses its socket without being told.
  overdue ??= setTimeout(lost, ANSWER_MILLISECONDS);
}

function dropSocket() {
  overdue = clearTimeout(overdue);
  clearTimeout(retry);
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = null;
}

function lost({ code, reason } = {}) {
  dropSocket();
  if (closedWith !== CLOSED || reason) {
    closedWith = code;
    lineEl.textContent = reason || RECONNECTING;
  }
  deadline = null;
  const patience = closedWith === CLOSED ? 3 : 1;
  if (code !== FINAL) retry = setTimeout(connect, patience * RETRY_MILLISECONDS * (0.3 + Math.random()));
}

function connect() {
  dropSocket();
  socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
  overdue = setTimeout(lost, 2 * ANSWER_MILLISECONDS);
  socket.onopen = () => sendToServer({ hello: token, teacher: teaching });
  socket.onclose = lost;
  socket.onmessage = ({ data }) => {
    overdue = clearTimeout(overdue);
    closedWith = null;
    lineEl.textContent = "";
    receive(JSON.parse(data));
  };
}

function receive(message) {
  if ("token" in message) remember(message.token);
  if (message.file) {
    const href = URL.createObjectURL(new Blob([message.text], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: message.file }).click();
  }
  if (!message.html) return;
  const myTurn = () => Boolean(screenEl.querySelector(".tk-your-turn"));
  const before = myTurn();
  showScreen(message.html);
  document.title = myTurn() ? "Your turn" : "tablekit class";
  if (myTurn() && !before && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(80);
  const code = screenEl.querySelector("[name=code]");
  if (code) code.value ||= asked.get("code") ?? "";
  deadline = message.seconds == null ? null : Date.now() + 1000 * message.seconds;
  countDown();
}

function countDown() {
  const clock = screenEl.querySelector(".tk-clock");
  if (clock) clock.textContent = deadline ? `${Math.max(0, Math.ceil((deadline - Date.now()) / 1000))} s left` : "";
}

function wake() {
  if (!document.hidden && closedWith !== FINAL) connect();
}

const showScreen = mount(screenEl, sendToServer);
// A question's slider and its number follow each other.
screenEl.addEventListener("input", ({ target }) => {
  for (const twin of target.closest(".tk-question")?.querySelectorAll("input") ?? []) {
    if (twin !== target) twin.value = target.value;
  }
});
document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
setInterval(() => sendToServer({}), PULSE_MILLISECONDS);
setInterval(countDown, 250);
connect();
