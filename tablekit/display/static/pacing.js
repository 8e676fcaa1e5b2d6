// Bots move at once in the kernel, and a screen brings their steps along as beats. These are shown one at a time, at a
// pace that can be read. The present is ready all the while, so a click or a key skips straight to it.

const BEAT = { milliseconds: 650, perLetter: 9, longest: 1700 };

// `paint(page)` puts a page on the screen.
function pacer(el, paint) {
  let present, queue = [], timer, due = 0;
  const stepsOf = (page) => Number(page.querySelector(".tk-play .tk-table")?.dataset.steps ?? -1);
  const viewerOf = (page) => page.querySelector(".tk-play .tk-table")?.dataset.seenBy;

  // The present, with the table and the words of an earlier step.
  function dressed(beat) {
    const page = present.cloneNode(true);
    for (const part of beat.cloneNode(true).children) page.querySelector(`.tk-play .${part.classList[0]}`).replaceWith(part);
    for (const line of page.querySelectorAll(".tk-log li")) if (line.value > stepsOf(page)) line.remove();
    page.querySelector(".tk-log li:last-child")?.setAttribute("aria-current", "step");
    page.querySelector(".tk-screen").classList.add("tk-catching-up");
    page.querySelector(".tk-ask").append(make("button", "tk-key tk-skip", "Skip ahead"));
    return page;
  }

  function advance() {
    timer = clearTimeout(timer);
    const beat = queue.shift(), before = stepsOf(el);
    paint(beat ? dressed(beat) : present.cloneNode(true));
    const letters = el.querySelector(".tk-last")?.textContent.length ?? 0;
    if (stepsOf(el) !== before) due = performance.now() + Math.min(BEAT.longest, BEAT.milliseconds + BEAT.perLetter * letters);
    if (beat) timer = setTimeout(advance, due - performance.now());
  }

  function receive(page) {
    const beats = [...page.querySelectorAll("template.tk-beat")];
    for (const beat of beats) beat.remove();
    const stepOf = (beat) => Number(beat.firstElementChild.dataset.steps);
    const shown = stepsOf(el), follows = shown < 0 || (viewerOf(el) === viewerOf(page) && stepsOf(page) > shown);
    const known = new Map([...queue, ...beats.map((beat) => beat.content)].map((beat) => [stepOf(beat), beat]));
    present = page;
    queue = follows && !stillness.matches ? [...known.values()].filter((beat) => stepOf(beat) > shown && stepOf(beat) < stepsOf(page)) : [];
    if (timer && follows) return;
    // A step that has only just been shown gets its time before the next, unless the seat is busy choosing.
    const wait = follows && shown >= 0 && !stillness.matches && !el.querySelector(".tk-picker") ? due - performance.now() : 0;
    if (wait > 0) timer = setTimeout(advance, wait);
    else advance();
  }

  // Says whether there was anything to skip.
  function skip() {
    due = 0;
    if (!timer) return false;
    queue = [];
    advance();
    due = 0;
    return true;
  }
  return { receive, skip, stop: () => clearTimeout(timer) };
}
