// Stands in for the 5 MB script of plotly's FigureWidget, which it gets from the kernel once for the whole page.
// anywidget gives up on any widget that takes two seconds to load, and on a slow machine that script can cost as much.

const shared = (window.tablekitPlotly ??= {});
shared.loaded ??= new Promise((resolve) => (shared.resolve = resolve));

function receive({ script }) {
  if (!script || shared.received) return;
  shared.received = true;
  shared.resolve(import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))));
}

// A redraw holds the page for a tenth of a second. So once `drawing()`, each edit lets the table be painted first.
function patient(model, drawing) {
  let held = {};
  const later = (key, handle) => () => {
    const edit = model.get(key);
    if (edit === null) return;
    requestAnimationFrame(() => setTimeout(() => {
      held = { [key]: edit };
      try { handle(); } finally { held = {}; }
    }));
  };
  return Object.assign(Object.create(model), {
    get: (key) => held[key] ?? model.get(key),
    on(event, handle) {
      const key = drawing() && event.match(/^change:(_py2js_\w+)$/)?.[1];
      model.on(event, key ? later(key, handle) : handle);
    },
  });
}

export default () => {
  let start, started, drawing;
  return {
    initialize(context) {
      context.model.on("msg:custom", receive);
      start = async () => {
        const exported = (await shared.loaded).default;
        const widget = typeof exported === "function" ? await exported() : exported;
        await widget.initialize({ ...context, model: patient(context.model, () => drawing) });
        drawing = true;
        return widget;
      };
    },
    render(context) {
      if (!shared.received) context.model.send({ want: "script" });
      const drawn = (started ??= start()).then((widget) => widget.render(context));
      return () => drawn.then((remove) => remove?.());
    },
  };
};
