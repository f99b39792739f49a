// Many buttons in one piece of HTML, where a widget for each would be slow.
function render({ model, el }) {
  const show = () => {
    const summary = (fold) => fold.firstElementChild.dataset.name;
    const open = [...el.querySelectorAll("details[open]")].map(summary);
    const focus = el.contains(document.activeElement) && document.activeElement.textContent;
    const box = (each) => `${each.form.dataset.name} ${each.name}`;
    const typed = new Map([...el.querySelectorAll("[data-typed]")].map((e) => [box(e), e.value]));
    const row = document.activeElement?.form?.dataset.name;
    el.innerHTML = model.get("html");
    for (const each of el.querySelectorAll("form [name]")) {
      if (typed.has(box(each))) each.value = each.dataset.typed = typed.get(box(each));
    }
    for (const fold of el.querySelectorAll("details")) fold.open ||= open.includes(summary(fold));
    const again = (each) => (row ? each.form.dataset.name === row : each.textContent === focus);
    const same = focus !== false && [...el.querySelectorAll("button")].find(again);
    if (same) same.focus({ preventScroll: true });
  };
  show();
  model.on("change:html", show);
  el.onclick = ({ target }) => {
    const button = target.closest("[data-press]");
    if (button) model.send({ ...button.dataset });
  };
  // What is typed in one row of a table outlasts the sending of another.
  el.oninput = ({ target }) => {
    target.dataset.typed = target.value;
  };
  el.onsubmit = (event) => {
    event.preventDefault();
    const form = event.target;
    for (const each of form.elements) delete each.dataset.typed;
    const text = JSON.stringify({
      ...Object.fromEntries(new FormData(form)),
      id: form.dataset.name,
    });
    model.send({ press: form.dataset.submit, text });
  };
}

export default { render };
