
// The window on a graph: it pans, zooms, keeps the chosen box in sight, and draws the arrows that lead back to a box.
// All of that lives in a shadow root, which a repaint of the graph leaves alone.

const GRAPH_ZOOM = { least: 0.3, leastFitted: 0.7, most: 2, step: 1.2 };
const GRAPH_DRAG_PIXELS = 5;
const GRAPH_CANVAS = `
<style>
  :host { position: relative; display: block; }
  .window { position: absolute; inset: 0; overflow: auto; scrollbar-width: thin; cursor: grab; user-select: none; }
  .paper { position: relative; container: graph / inline-size; }
  .window:has(.whole) { display: flex; }
  .paper.whole { container: none; margin: auto; }
  svg { position: absolute; top: 0; left: 0; overflow: visible; pointer-events: none; }
  path { fill: none; stroke: #cc79a7; stroke-width: 2.5; stroke-linejoin: round; }
</style>
<div class="window"><div class="paper"><slot></slot><svg width="1" height="1"><path/></svg></div></div>`;

class GraphCanvas extends HTMLElement {
  zoom = 1;

  connectedCallback() {
    if (this.shadowRoot) return;
    this.attachShadow({ mode: "open" }).innerHTML = GRAPH_CANVAS;
    this.window = this.shadowRoot.querySelector(".window");
    this.paper = this.shadowRoot.querySelector(".paper");
    new MutationObserver(() => this.arrange()).observe(this, { childList: true, subtree: true, attributes: true });
    new ResizeObserver(() => this.arrange()).observe(this);
    this.closest(".tk-explorer").addEventListener("click", ({ target }) => this.press(target.dataset.zoom));
    this.closest(".tk-surface")?.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || this.press(event.key));
    this.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomTo(this.zoom * Math.exp(-event.deltaY / 400));
    }, { passive: false });
    this.panByDragging();
  }

  press(key) {
    if (!this.isConnected) return;
    if (key === "+" || key === "=") this.zoomTo(this.zoom * GRAPH_ZOOM.step);
    if (key === "-") this.zoomTo(this.zoom / GRAPH_ZOOM.step);
    if (key === "0") this.zoomTo(this.fittingZoom());
  }

  zoomTo(zoom) {
    this.zoomedByHand = true;
    this.zoom = Math.min(GRAPH_ZOOM.most, Math.max(GRAPH_ZOOM.least, zoom));
    this.followed = null;
    this.arrange();
  }

  fittingZoom() {
    const { width, height } = this.firstElementChild.getBoundingClientRect();
    return Math.min(1, this.zoom * Math.min((this.clientWidth - 2) / width, (this.clientHeight - 2) / height));
  }

  panByDragging() {
    let dragged = false;
    this.addEventListener("pointerdown", (down) => {
      const isOnScrollBar = down.composedPath()[0] === this.window && (down.offsetX > this.window.clientWidth || down.offsetY > this.window.clientHeight);
      if (down.pointerType !== "mouse" || down.button || isOnScrollBar) return;
      const { scrollLeft, scrollTop } = this.window;
      const dragging = new AbortController();
      dragged = false;
      addEventListener("pointermove", (move) => {
        const across = move.clientX - down.clientX;
        const along = move.clientY - down.clientY;
        dragged ||= Math.hypot(across, along) > GRAPH_DRAG_PIXELS;
        if (dragged) this.window.scrollTo(scrollLeft - across, scrollTop - along);
      }, { signal: dragging.signal });
      addEventListener("pointerup", () => dragging.abort(), { signal: dragging.signal });
    });
    // The end of a drag is no click on the box under it.
    this.addEventListener("click", (event) => dragged && event.detail && event.stopPropagation(), { capture: true });
  }

  arrange() {
    if (!this.firstElementChild || !this.clientWidth) return;
    const isWhole = this.firstElementChild.matches(".tk-g-whole");
    this.paper.classList.toggle("whole", isWhole);
    this.paper.style.zoom = this.zoom;
    if (!this.zoomedByHand) {
      this.zoom = isWhole ? Math.max(GRAPH_ZOOM.leastFitted, this.fittingZoom()) : 1;
      this.paper.style.zoom = this.zoom;
    }
    this.drawLinks();
    this.follow();
  }

  // Each arrow rises from its link, runs over the graph, and comes down on the box that it leads to.
  drawLinks() {
    const origin = this.paper.getBoundingClientRect();
    const isWhole = this.firstElementChild.matches(".tk-g-whole");
    const place = (element) => {
      const { left, right, top, height } = element.getBoundingClientRect();
      const [x, y] = [(left + right) / 2 - origin.left, top - origin.top];
      return { x: x / this.zoom, y: y / this.zoom, right: (right - origin.left) / this.zoom, middle: (y + height / 2) / this.zoom };
    };
    const arrows = [...this.querySelectorAll("[data-link]")].map((link, number) => {
      const target = this.querySelector(`[data-node="${link.dataset.link}"]`);
      if (!target || !isWhole) return "";
      const from = place(link);
      const to = place(target);
      const side = place(this.firstElementChild).right - 4;
      const above = 8 + 5 * (number % 4);
      return `M${from.right} ${from.middle}H${side}V${above}H${to.x}V${to.y - 4}m-5 -8l5 8l5 -8`;
    });
    this.shadowRoot.querySelector("path").setAttribute("d", arrows.join(""));
  }

  // The window moves when the choice does, and again as the boxes around it are filled in, but never after a pan.
  follow() {
    const chosen = this.querySelector("[aria-current]");
    const wanted = this.querySelector(".tk-g-pointed > .tk-g-edge") ?? chosen;
    if (!wanted) return;
    const frame = this.window.getBoundingClientRect();
    const box = wanted.getBoundingClientRect();
    const place = [chosen.dataset.node, Math.round(box.top - frame.top + this.window.scrollTop)].join();
    if (place === this.followed) return;
    this.followed = place;
    if (wanted === chosen && this.firstElementChild.matches(".tk-g-near")) {
      this.window.scrollTop += box.top - frame.top - frame.height * 0.4;
    } else if (box.top < frame.top || box.bottom > frame.bottom) {
      this.window.scrollTop += box.top - frame.top - frame.height / 2;
    }
    if (box.left < frame.left || box.right > frame.right - 20) this.window.scrollLeft += box.left - frame.left - frame.width / 4;
  }
}

if (!customElements.get("tk-graph-canvas")) customElements.define("tk-graph-canvas", GraphCanvas);
