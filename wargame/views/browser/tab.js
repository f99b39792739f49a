// The reader's tab: its address, whether the kernel still answers, and where an error appears.
const BUSY_AFTER = 90;
const ASK_AFTER = 700;
const GIVE_UP_AFTER = 4000;
const DOUBLE_CLICK = 400;
const SLOW_DOUBLE_CLICK = 750;
const OURS = "s mine order dice game at mode workbook auto open test quiz find rules".split(" ");
const served = () => Boolean(document.body.dataset.voila);

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function keepAddress({ model, el, on }) {
  // The first view on a page has its address. JupyterLab's own is left alone.
  const write = () => {
    if (!served() || document.querySelector(".wg-tab") !== el) return;
    const url = new URL(location.href);
    const state = model.get("address");
    for (const name of OURS) url.searchParams.delete(name);
    url.hash = state.startsWith("#") ? state : "";
    if (state.startsWith("?")) url.search += (url.search ? "&" : "?") + state.slice(1);
    history.replaceState(history.state, "", url);
  };
  model.on("change:address", write);
  // A state too long for a query is kept after the #, which a server never sees.
  if (served() && location.hash.startsWith("#s=")) model.send({ address: location.hash });
  on("visibilitychange", () => document.hidden || model.send({ returned: true }));
}

function elsewhere(model) {
  const page = model.get("elsewhere");
  const state = model.get("address");
  return page + (page.includes("?urlpath=") ? encodeURIComponent(state) : state);
}

async function bringBack(model, note) {
  if (!served()) return window.open(elsewhere(model));
  const answer = await fetch(location.pathname.replace(/voila\/render\/.*/, "api")).catch(() => {});
  if (answer?.ok) return location.reload();
  if (model.get("elsewhere").includes("?urlpath=")) return location.assign(elsewhere(model));
  note.textContent = "The workbook is not running. Start it again, and then press this.";
}

function watchKernel({ model, el, on, scope, signal }) {
  const notice = element("div", "wg-lost");
  const note = element("span", "", "This page is not live any more, so its answers are hidden.");
  const button = element("button", "wg-button", "Bring it back");
  button.onclick = () => bringBack(model, note);
  notice.setAttribute("role", "alert");
  notice.append(note, button);

  const kernel = model.widget_manager.kernel;
  let timers = [];
  let host;
  const heard = () => {
    for (const timer of timers.splice(0)) clearTimeout(timer);
    if (notice.isConnected) host.classList.remove("wg-dead");
    notice.remove();
  };
  const lost = () => {
    host = scope();
    host.classList.add("wg-dead");
    el.append(notice);
  };
  // An idle kernel is never asked, or Binder could not tell that its reader has gone.
  const expect = () => {
    if (timers.length) return;
    // Voilà lets go of its kernel as soon as the reader sets off for another page.
    const ask = () => kernel?.isDisposed || model.send({ ping: true });
    timers = [setTimeout(ask, ASK_AFTER), setTimeout(lost, GIVE_UP_AFTER)];
  };
  for (const name of ["pointerdown", "pointerup", "keydown", "change"]) on(name, expect);
  model.on("msg:custom", heard);

  // A restarted kernel reports its status too, but only ours changes our widgets.
  const listeners = {
    iopubMessage: (_, { header }) => header.msg_type === "comm_msg" && heard(),
    connectionStatusChanged: expect,
    statusChanged: (_, status) => /dead|restarting/.test(status) && expect(),
  };
  for (const [name, listener] of Object.entries(listeners)) {
    kernel?.[name].connect(listener);
    signal.addEventListener("abort", () => kernel?.[name].disconnect(listener));
  }
  signal.addEventListener("abort", heard);
}

// Whatever a click has started, the reader sees that the workbook is at it.
function showWork({ model, signal }) {
  const bar = element("div", "wg-busy");
  bar.setAttribute("role", "progressbar");
  bar.setAttribute("aria-label", "Working");
  let timer;
  const follow = (_, status) => {
    clearTimeout(timer);
    if (status === "busy") timer = setTimeout(() => document.body.append(bar), BUSY_AFTER);
    else bar.remove();
  };
  const changes = served() ? model.widget_manager.kernel?.statusChanged : null;
  changes?.connect(follow);
  signal.addEventListener("abort", () => changes?.disconnect(follow));
  return follow;
}

function tellGestures({ model, on }) {
  // Everything from one press on a slider or the table to the next gesture is one step to undo.
  let held = false;
  const begin = ({ type, target }) => {
    const holds = type === "pointerdown" && Boolean(target.closest(".noUi-target, .wg-hands"));
    if (holds || held) model.send({ held: holds });
    held = holds;
  };
  for (const name of ["pointerdown", "keydown", "change"]) on(name, begin);

  // A finger that lands on a slider's track may mean to scroll. A tap still comes, as a click.
  // A quick drag of its handle would count as a fling, and the next tap would only stop that.
  const hold = (event) => event.preventDefault();
  on("touchstart", (event) => {
    const handle = event.target.closest(".noUi-handle");
    if (handle) handle.addEventListener("touchmove", hold, { passive: false });
    else if (event.target.closest(".noUi-target")) event.stopPropagation();
  });
}

// The second click of a double click must not give a second order, or press what came next.
function dropSecondClicks({ on }) {
  let last = {};
  on("click", (event) => {
    const { clientX, clientY, timeStamp, detail, pointerType, target } = event;
    const pressed = target.closest(".wg button");
    const again = pressed?.closest(".wg-again");
    const near = Math.hypot(clientX - last.clientX, clientY - last.clientY) < 12;
    const same = pressed?.textContent === last.label;
    const soon = timeStamp - last.timeStamp < (same ? DOUBLE_CLICK : SLOW_DOUBLE_CLICK);
    const second = near && soon && (detail > 1 || pointerType === "touch");
    if (pressed && second && !(again && last.again)) event.stopPropagation();
    else last = { clientX, clientY, timeStamp, again, label: pressed?.textContent };
  });
}

function showProblems({ model, el, on }) {
  const bubble = element("div", "wg-bubble");
  bubble.setAttribute("role", "alert");
  let control;
  const place = () => {
    if (!bubble.isConnected) return;
    const beside = (control?.offsetParent ? control : el.parentElement).getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = bubble;
    const fits = beside.bottom + height + 12 < innerHeight;
    const top = fits ? beside.bottom + 6 : beside.top - height - 6;
    bubble.style.top = `${Math.max(6, Math.min(top, innerHeight - height - 6))}px`;
    bubble.style.left = `${Math.max(6, Math.min(beside.left, innerWidth - width - 6))}px`;
  };
  const show = () => {
    bubble.textContent = model.get("problem");
    if (!bubble.textContent) return bubble.remove();
    document.body.append(bubble);
    place();
  };
  const touched = ({ type, target }) => {
    control =
      target.closest(".wg-hands, .widget-inline-hbox, .wg-tray form, .wg-check, button") ?? control;
    if (type !== "change") bubble.remove();
  };
  for (const name of ["pointerdown", "keydown", "change"]) on(name, touched);
  on("scroll", place);
  model.on("change:problem", show);
  if (model.get("problem")) setTimeout(show, 300);
  return () => bubble.remove();
}

// When the controls beside it get fewer, the table must not slide out of sight with them.
function holdTheTable({ on }) {
  let top;
  let before = {};
  const stage = () => top.querySelector(".wg-stage");
  const seen = () => stage().getBoundingClientRect().top > -1;
  const note = () => {
    before = { tall: top.offsetHeight, seen: seen() };
    // Nor must the browser, when they get more, scroll past them to keep still what lies below.
    top.closest("#rendered_cells")?.style.setProperty("overflow-anchor", seen() ? "none" : "auto");
  };
  const sizes = new ResizeObserver(() => {
    if (before.seen && !seen()) stage().scrollIntoView({ block: "nearest" });
    note();
  });
  on("scroll", () => {
    if (top && top.offsetHeight === before.tall) note();
  });
  const watch = ({ target }) => {
    const touched = target.closest(".wg-top");
    if (!touched || touched === top) return;
    top = touched;
    note();
    sizes.disconnect();
    sizes.observe(top);
  };
  for (const name of ["pointerdown", "keydown", "change"]) on(name, watch);
  return () => sizes.disconnect();
}

function helpTheReader({ model, el, on, scope }) {
  // ipywidgets ties no label to a slider's handle, so a screen reader would give only its number.
  on("focus", ({ target }) => {
    const label = target.closest(".wg .widget-slider")?.querySelector(".widget-label");
    if (label) target.setAttribute("aria-label", label.textContent.trim());
  });
  // Text is replaced at every move, and what the reader has unfolded should stay so.
  const unfolded = new WeakMap();
  on("toggle", ({ target }) => {
    const holder = target.closest(".wg .widget-html");
    if (!holder) return;
    unfolded.get(holder)?.disconnect();
    const reopen = () => holder.querySelector("details")?.toggleAttribute("open", true);
    unfolded.set(holder, new MutationObserver(reopen));
    if (target.open) unfolded.get(holder).observe(holder, { childList: true, subtree: true });
  });
  model.on("msg:custom", ({ reveal, block }) => {
    // What is to be shown may still be on its way.
    const part = () => el.parentElement.querySelector(reveal) ?? scope().querySelector(reveal);
    // On a wide page the table must not move from under the mouse, for what is in sight anyway.
    const top = () => part()?.getBoundingClientRect().top;
    const inSight = () => innerWidth > 800 && top() > 0 && top() < innerHeight - 120;
    const scroll = () =>
      block === "gently"
        ? inSight() || part()?.scrollIntoView({ block: "nearest" })
        : part()?.scrollIntoView({ block });
    const look = (tries) => {
      if (part()) for (const wait of [0, 220]) setTimeout(scroll, wait);
      else if (tries) setTimeout(look, 100, tries - 1);
    };
    if (reveal) setTimeout(look, 30, 20);
  });
}

function render({ model, el }) {
  const stop = new AbortController();
  const { signal } = stop;
  const scope = () => el.closest(".jp-NotebookPanel") ?? document.body;
  const on = (name, listener) => {
    const within = (event) => {
      if (event.target === document || scope().contains(event.target)) listener(event);
    };
    document.addEventListener(name, within, { capture: true, signal });
  };
  const parts = [
    keepAddress,
    watchKernel,
    showWork,
    tellGestures,
    dropSecondClicks,
    showProblems,
    holdTheTable,
    helpTheReader,
  ];
  const tidy = parts.map((part) => part({ model, el, on, scope, signal }));
  return () => {
    stop.abort();
    for (const each of tidy) each?.();
  };
}

// Python sends the changes to many widgets as one message.
function initialize({ model }) {
  model.on("msg:custom", ({ together }, data) => {
    for (const [id, message, count] of together ?? []) {
      const comm = {
        content: { data: message },
        buffers: data.splice(0, count),
        parent_header: {},
      };
      // None waits for another, since a widget that is closed while it is being built never comes.
      model.widget_manager.get_model(id).then(
        (widget) => widget._handle_comm_msg(comm),
        () => {},
      );
    }
  });
  model.send({ ping: true });
}

export default { initialize, render };
