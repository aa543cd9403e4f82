// Marks the current step of making a character. The steps are links, and need no script.

const form = document.getElementById("editor");
const shownStep = () => [...form.querySelectorAll(".step")].find((step) => step.offsetParent);
const recount = () => htmx.trigger("#budget", "recount");

function markStep() {
  const here = `#${shownStep().id}`;
  for (const link of form.querySelectorAll(".step-list a")) link.ariaCurrent = link.hash === here ? "step" : null;
}

markStep();
addEventListener("pageshow", markStep);
addEventListener("hashchange", () => {
  markStep();
  recount();
});
document.addEventListener("restored", recount);

// Enter goes on to the next field, and from the last to the next step.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input[type=text]") || event.isComposing) return;
  event.preventDefault();
  const fields = [...shownStep().querySelectorAll("input[type=text], select, textarea")].filter((each) => each.checkVisibility());
  const next = fields[fields.indexOf(event.target) + 1];
  if (next) next.focus();
  else shownStep().querySelector(".next").click();
});
