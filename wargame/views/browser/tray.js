// The dice tray: a box to type dice in, and whatever Python has to say about them.
function render({ model, el }) {
  el.innerHTML = `<div aria-live="polite"></div><div></div><form><label>Your dice <input autocomplete="off"
    autocapitalize="characters" enterkeyhint="go"></label></form>`;
  const [telling, asking, form] = el.children;
  const box = form.querySelector("input");
  const show = () => {
    const focus = asking.contains(document.activeElement) && document.activeElement.dataset.press;
    const opening = !asking.firstChild && model.get("asking");
    asking.innerHTML = model.get("asking");
    telling.innerHTML = model.get("telling");
    box.placeholder = model.get("hint");
    form.hidden = !box.placeholder;
    el.classList.toggle("wg-rolling", Boolean(asking.firstChild));
    // The button that was pressed has been replaced, and the keyboard should not lose its place.
    if (opening && matchMedia("(pointer: fine)").matches) box.focus({ preventScroll: true });
    if (focus) asking.querySelector(`[data-press="${focus}"]`)?.focus({ preventScroll: true });
  };
  show();
  model.on("change:asking change:telling change:hint", show);
  model.on("msg:custom", () => form.reset());
  // Each is a message of its own. A trait could arrive after the press that it was typed for.
  box.oninput = () => model.send({ press: "type", text: box.value });
  form.onsubmit = (event) => {
    event.preventDefault();
    model.send({ press: "enter" });
  };
  asking.onclick = ({ target }) => {
    const button = target.closest("[data-press]");
    if (button) model.send({ ...button.dataset });
  };
}

export default { render };
