// A redraw of the roll panel must not undo what the GM did while it was on its way.
const panel = document.getElementById("panel");
let touched = false;

panel?.addEventListener("input", () => (touched = true));
panel?.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target === panel) touched = false;
});
panel?.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== panel || !touched) return;
  detail.shouldSwap = false;
  setTimeout(() => htmx.trigger(panel, "redraw"));
});
