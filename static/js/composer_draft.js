// The composer's draft. The server renders it into the page, so that it works without JavaScript.
import { fill, isWorded, read, same, textOf } from "./draft_words.js";
import { keepDraft, labelled } from "./drafts.js";

export function keepComposerDraft(form, line) {
  const settings = line.dataset;
  const hidden = form.elements;
  const rival = form.querySelector("#rival");
  const drawnWithRival = !rival.hidden;

  function show(words, isNews) {
    // With no draft, an edit starts from the post, which may have changed too.
    if ("editing" in settings && !("body" in words)) location.replace(location.pathname);
    else if (isNews) fill(form, words);
    return true;
  }

  function showRival(stored) {
    rival.hidden = !stored;
    if (!stored) return;
    const text = textOf(stored.words);
    hidden.rival.value = stored.version;
    rival.querySelector("textarea").value = text;
    for (const part of rival.querySelectorAll("[data-if-text]")) part.hidden = !text;
    for (const part of rival.querySelectorAll("[data-if-empty]")) part.hidden = Boolean(text);
  }

  const fields = { read: () => read(form), show, showRival };
  const draft = keepDraft({ address: settings.address, label: labelled(), form, line, fields });

  function resume() {
    const dealtWith = JSON.parse(settings.heard);
    const isSpent = (kept) => kept.turn <= dealtWith[kept.editor];
    const kept = draft.local.newestFirst();
    kept.filter(isSpent).forEach((spent) => draft.local.drop(spent.editor));
    const typedEarly = [...form.querySelectorAll("textarea")].some((area) => area.value !== area.defaultValue);
    const isOwn = typedEarly || "sent" in settings || settings.state === "unsaved";
    const last = kept.find((each) => !isSpent(each) && (!isOwn || same(each.words, read(form))));
    draft.startFrom(last && !isOwn ? last : { version: hidden.version.value });
    rival.hidden = !drawnWithRival;
    if (last && !isOwn) fill(form, last.words, { isOwn: true });
    if (last) draft.takeOver(last);
    else if (typedEarly || settings.state === "unsaved") draft.changed();
  }

  form.addEventListener("input", ({ target }) => isWorded(target) && draft.changed());
  // What the fight changed is saved only with the next change, or idle tabs would vie for the draft.
  let isRedrawn = false;
  form.addEventListener("candil:redrawn", ({ detail }) => (detail.isOwn ? draft.changed() : (isRedrawn = true)));
  document.addEventListener("candil:delivered", () => draft.sync());
  form.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    if (isRedrawn) draft.changed();
    isRedrawn = false;
    const { hand, isNew } = draft.submit();
    Object.entries(hand).forEach(([name, value]) => (hidden[name].value = value));
    if (isNew) form.dispatchEvent(new Event("candil:sending"));
  });

  // A phone's keyboard can push the top of the page out of view, and a warning fixed there with it.
  for (const name of ["resize", "scroll"]) {
    visualViewport.addEventListener(name, () => line.style.setProperty("--in-view", `${visualViewport.offsetTop}px`));
  }

  // The draft restores the fields. The browser's autofill could bring back a post already made.
  form.autocomplete = "off";
  form.querySelector("[value=keep]").hidden = true;
  resume();
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") draft.sync();
}
