// What every served page does, with or without widgets: its theme, its terms, and its goodbye.
{
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const paint = () => {
    const asked = new URLSearchParams(location.search).get("theme");
    const chosen = asked ?? localStorage.getItem("wargame-theme");
    root.classList.toggle("wg-dark", chosen ? /dark/i.test(chosen) : dark.matches);
  };
  paint();
  dark.addEventListener("change", paint);
  addEventListener("click", ({ target }) => {
    if (!target.closest(".wg-theme")) return;
    localStorage.setItem("wargame-theme", root.classList.contains("wg-dark") ? "light" : "dark");
    paint();
  });

  // A term near the foot of the screen is explained above its line.
  for (const name of ["pointerover", "focusin"]) {
    addEventListener(name, ({ target }) => {
      const term = target.closest?.(".wg-term");
      term?.classList.toggle("wg-above", term.getBoundingClientRect().bottom > innerHeight - 190);
    });
  }

  // Voilà ends a kernel on `beforeunload`, which an iPhone never sends.
  addEventListener("pagehide", () => {
    const config = document.getElementById("jupyter-config-data");
    if (!config) return;
    const { baseUrl, kernelId } = JSON.parse(config.textContent);
    const form = new FormData();
    form.append("_xsrf", document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "");
    navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`, form);
  });
  // A page that Back brings out of the browser's cache has no kernel any more.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
