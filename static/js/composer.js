// The composer's conveniences: quoting in place, the speaker's sheet, and its draft.
import { keepComposerDraft } from "./composer_draft.js";
import { address, read } from "./draft_words.js";
import { gapAfter, put } from "./text_edits.js";

const form = document.getElementById("composer");
const { body, seen, speaker } = form.elements;
const atHand = document.getElementById("at-hand");
let sheetOf = speaker?.value;

function showReaders() {
  const names = [...form.querySelectorAll("[name=to]:checked")].map((box) => box.labels[0].textContent.trim());
  const line = form.querySelector("[data-everyone]");
  if (line) line.textContent = names.join(", ") || line.dataset.everyone;
  if (names.length) line.closest("details").open = true;
}

function showSheet() {
  if (speaker?.value === sheetOf) return;
  sheetOf = speaker.value;
  const values = { speaker: sheetOf, open: atHand.querySelector("[open]") ? "1" : "" };
  htmx.ajax("GET", atHand.dataset.address, { source: atHand, target: atHand, values });
}

function notify(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  document.getElementById("quoted").replaceChildren(notice);
}

async function quote(link) {
  const query = new URLSearchParams((read(form).to ?? []).map((key) => ["to", key]));
  const response = await fetch(`${link.pathname}?${query}`, { headers: { Accept: "application/json" } });
  const { text, to, notice } = await response.json();
  address(form, to);
  showReaders();
  if (notice) notify(notice);
  put(body, body.value.length, body.value.length, `${gapAfter(body.value)}${text}\n\n`);
  body.scrollTop = body.scrollHeight;
  body.scrollIntoView({ block: "center" });
}

for (const name of ["change", "candil:filled"]) {
  form.addEventListener(name, showReaders);
  form.addEventListener(name, showSheet);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-quote]");
  if (!link || !seen || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // On failure, follow the link: its page shows the error, and the draft is kept.
  quote(link).catch(() => location.assign(link.href));
});

// Posts that arrived by polling count as seen. See views/composer/missed_posts.py.
form.addEventListener("candil:sending", () => {
  if (!seen) return;
  const posts = [...document.querySelectorAll(".post[id^=post-]")];
  const keys = posts.map((post) => post.id.replace("post-", "") + (post.querySelector(":scope > .marker") ? "~" : ""));
  seen.value = [seen.value, "|", ...keys].join(" ");
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  form.addEventListener(failure, ({ detail: { target } }) => {
    if (target.id !== "preview") return;
    target.replaceChildren(Object.assign(document.createElement("p"), { className: "notice error", textContent: target.dataset.failed }));
  });
}

const attach = document.getElementById("attach");
attach.hidden = !attach.open;
const line = document.getElementById("draft");
if (line) keepComposerDraft(form, line);
