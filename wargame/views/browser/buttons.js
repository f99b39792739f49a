// Many buttons in one piece of HTML, where a widget for each would be slow.
function render({ model, el }) {
  const show = () => {
    const summary = (fold) => fold.firstElementChild.dataset.name;
    const open = [...el.querySelectorAll("details[open]")].map(summary);
    const focus = el.contains(document.activeElement) && document.activeElement.textContent;
    el.innerHTML = model.get("html");
    for (const fold of el.querySelectorAll("details")) fold.open ||= open.includes(summary(fold));
    const same = [...el.querySelectorAll("button")].find((each) => each.textContent === focus);
    same?.focus({ preventScroll: true });
  };
  show();
  model.on("change:html", show);
  el.onclick = ({ target }) => {
    const button = target.closest("[data-press]");
    if (button) model.send({ ...button.dataset });
  };
}

export default { render };
