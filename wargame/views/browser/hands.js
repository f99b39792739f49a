// A sheet over the table that reports drags and clicks, as shares of its width and height.
const NEAREST_KNOB = { nose: 24, barrel: 46 }; // Pixels from the piece, to leave room for a finger.
const REACH = { mouse: 18, touch: 24 };
const SLIP = { mouse: 3, touch: 8 };

function spot({ kind, at, pivot }, { width, height }) {
  const [x, y] = [at[0] * width, at[1] * height];
  const [fromX, fromY] = [pivot[0] * width, pivot[1] * height];
  const length = Math.hypot(x - fromX, y - fromY);
  const stretch = length ? Math.max(1, (NEAREST_KNOB[kind] ?? 0) / length) : 1;
  // The knob of a piece that faces off the table stays within reach.
  const within = (value, most) => Math.min(Math.max(value, 1), most - 1);
  return {
    x: within(fromX + (x - fromX) * stretch, width),
    y: within(fromY + (y - fromY) * stretch, height),
  };
}

function render({ model, el }) {
  let size = { width: 0, height: 0 };
  let held = null;
  let busy = false;
  let waiting = null;

  const put = (knob, { x, y }) => {
    knob.style.translate = `${x}px ${y}px`;
  };
  const draw = () => {
    if (held?.moved) return;
    const handles = model.get("handles");
    while (el.children.length > handles.length) el.lastChild.remove();
    handles.forEach((handle, index) => {
      const knob = el.children[index] ?? el.appendChild(document.createElement("i"));
      const name = `wg-handle wg-${handle.kind}${handle.picked ? " wg-picked" : ""}`;
      if (knob.className !== name) knob.className = name;
      if (knob.title !== handle.tip) knob.title = handle.tip;
      knob.style.setProperty("--radius", `${Math.round(handle.radius * size.width)}px`);
      put(knob, spot(handle, size));
    });
  };
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    size = contentRect;
    draw();
  });
  sizes.observe(el);
  model.on("change:handles", draw);

  // Only the latest move is sent once the kernel is free, so a slow ruling never falls behind.
  const send = (message) => {
    waiting = busy ? message : null;
    if (busy) return;
    busy = true;
    const status = ({ content }) => {
      if (content.execution_state !== "idle") return;
      busy = false;
      if (waiting) send(waiting);
    };
    model.send(message, { iopub: { status } });
  };
  const under = ({ clientX, clientY }) => {
    const { left, top } = el.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  // A verdict that gains or loses a line must not move the table from under the hand.
  const keepStill = (still) => {
    const above = el.closest(".wg-stage")?.firstElementChild;
    if (above) above.style.height = still ? `${above.getBoundingClientRect().height}px` : "";
  };
  const share = ({ x, y }) => [x / size.width, y / size.height];

  el.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    const hand = event.pointerType === "mouse" ? "mouse" : "touch";
    const start = under(event);
    size = el.getBoundingClientRect();
    held = { start, slip: SLIP[hand], index: null, moved: false };
    let nearest = REACH[hand];
    model.get("handles").forEach((handle, index) => {
      const at = spot(handle, size);
      // Anywhere on a large piece will do, but a grip comes before it, and it before terrain.
      const far = Math.hypot(at.x - start.x, at.y - start.y);
      const on = far < handle.radius * size.width ? Math.min(far, REACH[hand] - 7) : far;
      const gap = on + (handle.kind === "terrain" ? 6 : 0);
      if (gap >= nearest) return;
      nearest = gap;
      Object.assign(held, { index, dx: at.x - start.x, dy: at.y - start.y });
    });
    if (held.index !== null) el.setPointerCapture(event.pointerId);
  };
  el.onpointermove = (event) => {
    if (!held || !event.isPrimary) return;
    const { x, y } = under(event);
    if (!held.moved && Math.hypot(x - held.start.x, y - held.start.y) < held.slip) return;
    if (!held.moved && held.index !== null) {
      keepStill(true);
      el.classList.add("wg-carrying");
      el.children[held.index].classList.add("wg-held");
    }
    held.moved = true;
    if (held.index === null) return;
    held.at = { x: x + held.dx, y: y + held.dy };
    put(el.children[held.index], held.at);
    send({ act: "drag", index: held.index, at: share(held.at) });
  };
  const letGo = ({ type }) => {
    if (!held) return;
    const { index, moved, start, at } = held;
    held = waiting = null;
    keepStill(false);
    el.classList.remove("wg-carrying");
    if (at) model.send({ act: "drop", index, at: share(at) });
    if (!moved && type === "pointerup") model.send({ act: "click", index, at: share(start) });
    if (at) draw();
  };
  // Left alone, a quick drag counts as a fling, and the next tap only stops it.
  const hold = (event) => Number.isInteger(held?.index) && event.preventDefault();
  el.addEventListener("touchmove", hold, { passive: false });
  el.onpointerup = el.onpointercancel = letGo;
  return () => sizes.disconnect();
}

export default { render };
