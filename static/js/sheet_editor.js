// Conveniences for a sheet's editors. Everything here can also be done by typing.

function adjust(rating, direction) {
  const input = rating.querySelector("input");
  const { by, least, most, optional } = rating.dataset;
  const start = Number(input.dataset.start ?? Math.max(least, by));
  const now = Number.parseInt(input.value.replace("−", "-"), 10);
  const wanted = now + direction * by;
  // Where 0 is allowed, a blank may mean something else, such as no limit.
  if (Number.isNaN(now)) input.value = direction > 0 ? start : "";
  else if (optional !== undefined && least > 0 && direction < 0 && wanted < start) input.value = "";
  else input.value = Math.min(Math.max(wanted, least), most);
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".rating > button")) adjust(target.parentElement, Number(target.value));
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!direction || !event.target.matches(".rating > input")) return;
  event.preventDefault();
  adjust(event.target.parentElement, direction);
});
