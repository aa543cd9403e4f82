// Refreshing the roll panel must not undo what the GM changed while the request was in flight.
const panel = document.getElementById("panel");
let touched = false;

panel?.addEventListener("input", () => (touched = true));
// This choice in a shortened list of characters asks for the whole list.
panel?.addEventListener("change", ({ target }) => {
  if (target.value === "someone-else") htmx.trigger(panel, "redraw");
});
panel?.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target === panel) touched = false;
});
panel?.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== panel || !touched) return;
  detail.shouldSwap = false;
  setTimeout(() => htmx.trigger(panel, "redraw"));
});
