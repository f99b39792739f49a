// A learner's progress, kept in the browser with an entry for each mark, so that tabs never clash.
const PREFIX = "wargame-progress:";

function render({ model }) {
  const report = () => {
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    model.send(Object.fromEntries(ours.map(([key, word]) => [key.slice(PREFIX.length), word])));
  };
  model.on("msg:custom", (marks) => {
    for (const [id, word] of Object.entries(marks)) localStorage.setItem(PREFIX + id, word);
  });
  report();
  addEventListener("storage", report);
  return () => removeEventListener("storage", report);
}

export default { render };
