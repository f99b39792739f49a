// ipywidgets ties no label to a slider's handle, so a screen reader would give only its number.
window.wargameNamesSliders ??= ({ target }) => {
  const label = target.closest?.(".wg .widget-slider")?.querySelector(".widget-label");
  if (label) target.setAttribute("aria-label", label.textContent.trim());
};
window.addEventListener("focus", window.wargameNamesSliders, true);
