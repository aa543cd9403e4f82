// Refreshing the roll panel must not undo what the GM changed while the request was in flight.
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
