// Keeps what is typed in a text area until the site has answered its form, and offers it back if
// the page is closed or lost before then. The composer has drafts instead.
import { attempt, copies } from "./copies.js";

const SENT = "candil sent";
const template = document.getElementById("unsent");
const editor = crypto.getRandomValues(new Uint32Array(2)).join("-");

const isKept = (field) =>
  field.matches("form[method=post] textarea[id]:not([readonly])") && !field.form.querySelector("#draft");
const shelf = (id, path = location.pathname) => copies(`${template.dataset.owner} ${path} ${id}`);
const same = (one, other) => one.trim() === other.trim();

function keep(field) {
  if (field.value.trim()) shelf(field.id).keep({ editor, words: field.value, at: Date.now() });
  else shelf(field.id).drop(editor);
}

// A redirect says that the form was taken. A page that shows its words again takes over their copy.
function settle(sent) {
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.type !== "navigate" || !document.referrer.startsWith(location.origin + sent.path)) return;
  for (const id of sent.ids) {
    const store = shelf(id, sent.path);
    const copy = store.newestFirst().find((each) => each.editor === sent.editor);
    const field = document.getElementById(id);
    const shownAgain = !arrival.redirectCount && copy && field && same(field.value, copy.words);
    if (shownAgain) keep(field);
    if (shownAgain || arrival.redirectCount) store.drop(sent.editor);
  }
}

function offer(field, copy) {
  const notice = template.content.firstElementChild.cloneNode(true);
  const [restore, discard] = notice.querySelectorAll("button");
  const close = () => {
    shelf(field.id).drop(copy.editor);
    notice.remove();
    field.focus();
  };
  notice.querySelector("blockquote").textContent = copy.words;
  discard.addEventListener("click", close);
  restore.addEventListener("click", () => {
    const typed = field.value !== field.defaultValue && !copy.words.includes(field.value.trim());
    field.value = typed ? `${field.value.trimEnd()}\n\n${copy.words}` : copy.words;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    close();
  });
  field.after(notice);
  field.closest("details")?.setAttribute("open", "");
}

function look(field) {
  for (const copy of shelf(field.id).newestFirst()) {
    if (!same(copy.words, field.value)) offer(field, copy);
    else if (copy.editor !== editor) {
      shelf(field.id).drop(copy.editor);
      if (field.value !== field.defaultValue) keep(field);
    }
  }
}

document.addEventListener("input", ({ target }) => isKept(target) && keep(target));
document.addEventListener("submit", ({ target }) => {
  const ids = [...target.querySelectorAll("textarea")].filter(isKept).map((field) => field.id);
  attempt(() => sessionStorage.setItem(SENT, JSON.stringify({ path: location.pathname, editor, ids })));
});

const sent = attempt(() => JSON.parse(sessionStorage.getItem(SENT)));
attempt(() => sessionStorage.removeItem(SENT));
if (sent) settle(sent);
[...document.querySelectorAll("textarea")].filter(isKept).forEach(look);
