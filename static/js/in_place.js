// Opens an edit page's form where its link is. The form is sent as it would be from that page, so
// a refusal or a conflict shows there. Without JavaScript, the link just leads to the page.
import { isChanged } from "./patch.js";

const openForm = () => document.querySelector("[data-in-place]");

async function formAt(address) {
  const answer = await fetch(address);
  return new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("form[data-in-place]");
}

async function open(link) {
  const fetched = await formAt(link.href).catch(() => null);
  if (!fetched) return location.assign(link.href);
  if (openForm()) return;
  const form = document.importNode(fetched, true);
  link.closest("[data-editable]").append(form);
  htmx.process(form);
  history.replaceState({ editing: link.getAttribute("href") }, "");
  const tell = (name) => form.dispatchEvent(new Event(name, { bubbles: true }));
  const close = () => {
    tell("closed");
    history.replaceState(null, "");
  };
  form.addEventListener("submit", close);
  form.querySelector("[data-cancel]").addEventListener("click", (event) => {
    event.preventDefault();
    close();
    form.remove();
    link.focus();
  });
  for (const title of form.querySelectorAll(".section > summary")) title.addEventListener("click", (event) => event.preventDefault());
  // Asked for here, it does not cost a trip to the edit page. A wound's description needs none.
  form.addEventListener("input", () => {
    const fields = [...form.querySelectorAll("[name^=sheet-]:not([type=hidden])")];
    if (form.elements.reason) form.elements.reason.required = fields.some(isChanged);
  });
  tell("opened");
  (form.querySelector(".section[open] > summary") ?? form.querySelector("textarea")).focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-opens-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(link);
});

// Back and Reload open it again.
const links = [...document.querySelectorAll("a[data-opens-in-place]")];
const editing = links.find((link) => link.getAttribute("href") === history.state?.editing);
if (editing) open(editing);
