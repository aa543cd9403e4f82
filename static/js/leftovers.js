// Keeps what is typed in a text area until the site has answered its form, and offers it back if
// the page is closed or lost before then. The composer has drafts instead.
import { attempt, copies } from "./copies.js";
import { address } from "./draft_words.js";

const SENT = "candil sent";
const LONGEST = 90 * 24 * 60 * 60 * 1000; // or years of them would leave no room for drafts
const template = document.getElementById("leftover");
const editor = crypto.getRandomValues(new Uint32Array(2)).join("-");

const isKept = (field) =>
  field.matches("form[method=post] textarea[id]:not([readonly])") && !field.form.querySelector("#draft");
const keptIn = (root) => [...root.querySelectorAll("textarea")].filter(isKept);
const shelf = (id, path = location.pathname) => copies(`page ${template.dataset.owner} ${path} ${id}`);
const same = (one, other) => one.trim() === other.trim();
const isTyped = (field) => field.value !== field.defaultValue;
const readersOf = (form) => new FormData(form).getAll("circle");

function keep(field) {
  const copy = { editor, words: field.value, readers: readersOf(field.form), at: Date.now() };
  if (field.value.trim()) shelf(field.id).keep(copy);
  else shelf(field.id).drop(editor);
}

// A field that a button names in `data-sends` is sent by that button alone, and on its own.
function isSentBy(button, field) {
  const named = button?.dataset.sends;
  return named ? named === field.id : !field.form.querySelector(`[data-sends="${field.id}"]`);
}

// A redirect says that the form was taken. A page that shows its words again takes over their copy.
function settle(sent) {
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.type !== "navigate" || !document.referrer.startsWith(location.origin + sent.path)) return;
  for (const [id, taken] of Object.entries(sent.fields)) {
    const store = shelf(id, sent.path);
    const copy = store.newestFirst().find((each) => each.editor === sent.editor);
    const field = document.getElementById(id);
    const shownAgain = !arrival.redirectCount && copy && field && same(field.value, copy.words);
    if (shownAgain) keep(field);
    if (shownAgain || (arrival.redirectCount && taken)) store.drop(sent.editor);
  }
}

function putBack(field, copy) {
  const joined = isTyped(field) && !copy.words.includes(field.value.trim());
  field.value = joined ? `${field.value.trimEnd()}\n\n${copy.words}` : copy.words;
  if (copy.readers.length) {
    const ticked = joined ? readersOf(field.form) : [];
    const readers = copy.readers.filter((key) => !ticked.length || ticked.includes(key));
    address(field.form, readers.length ? readers : ["gms"], "circle");
    field.form.querySelector("[name=circle]")?.closest("details")?.setAttribute("open", "");
  }
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function offer(field, store, copy) {
  const notice = template.content.firstElementChild.cloneNode(true);
  const [restore, discard] = notice.querySelectorAll("button");
  const close = () => {
    store.drop(copy.editor);
    notice.remove();
    field.focus();
  };
  notice.querySelector("blockquote").textContent = copy.words;
  if (!copy.readers.length) notice.querySelector("[data-private]").remove();
  discard.addEventListener("click", close);
  restore.addEventListener("click", () => {
    putBack(field, copy);
    close();
  });
  (field.closest(".field") ?? field).before(notice);
  field.closest("details")?.setAttribute("open", "");
}

// `data-formerly` lists the addresses at which the same form used to be.
function look(field) {
  for (const path of [location.pathname, ...(field.form.dataset.formerly?.match(/\S+/g) ?? [])]) {
    const store = shelf(field.id, path);
    for (const copy of store.newestFirst()) {
      if (!same(copy.words, field.value)) offer(field, store, copy);
      else if (copy.editor !== editor) {
        store.drop(copy.editor);
        if (isTyped(field)) keep(field);
      }
    }
  }
}

const forgetSending = () => attempt(() => sessionStorage.removeItem(SENT));

document.addEventListener("input", ({ target }) => {
  if (isKept(target)) keep(target);
  else if (target.name === "circle") keptIn(target.form).filter(isTyped).forEach(keep);
});
document.addEventListener("submit", ({ target, submitter }) => {
  const fields = Object.fromEntries(keptIn(target).map((field) => [field.id, isSentBy(submitter, field)]));
  attempt(() => sessionStorage.setItem(SENT, JSON.stringify({ path: location.pathname, editor, fields })));
});
// A link may redirect too, and whoever follows one has had no answer to their form.
document.addEventListener("click", ({ target }) => target.closest("a[href]") && forgetSending());

const sent = attempt(() => JSON.parse(sessionStorage.getItem(SENT)));
forgetSending();
if (sent) settle(sent);
copies("page").dropBefore(Date.now() - LONGEST);
keptIn(document).forEach(look);
if (!location.hash) document.querySelector(".leftover")?.scrollIntoView({ block: "nearest" });
