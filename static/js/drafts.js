// Saves the composer as it changes. The browser keeps a copy of whatever the server has not heard.
//
// This page is an "editor", and each change is one of its "turns". The server remembers the last
// turn that it dealt with, so a late save is ignored, and a copy is dropped only when it is safe.
import { copies } from "./copies.js";
import { fill, isWorded, read, same, textOf } from "./draft_words.js";

const SECONDS = { pause: 1.5, atMost: 10, patience: 20, longest: 60 };

export function keepDraft(form, line) {
  const settings = line.dataset;
  const fields = form.elements;
  const [label, signIn, announcer] = line.children;
  const rival = form.querySelector("#rival");
  const local = copies(settings.address);
  const editor = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

  let version = Number(fields.version.value);
  let turn = 0;
  let heard = 0;
  let submitted = null; // the turn that was sent with the form
  let copied = false;
  let beganBlank = !textOf(read(form));
  let failures = 0;
  let busy = false;
  let timer = null;
  let due = null;

  function say(state, text = "") {
    // Only a change for the worse, or its end, is worth interrupting a screen reader for.
    const news = state === "unsaved" || announcer.textContent;
    if (news && state !== "saving") announcer.textContent = state === "unsaved" ? text : "";
    settings.state = state;
    label.textContent = text;
    signIn.hidden = !text.startsWith(settings.signedOut);
  }

  const warn = (cause) => say("unsaved", `${cause} ${copied ? settings.local : settings.noCopy}`);
  const copy = () => (copied = local.keep({ editor, turn, version, words: read(form), at: Date.now() }));

  function later(seconds) {
    clearTimeout(timer);
    timer = setTimeout(sync, seconds * 1000);
  }

  function changed() {
    turn += 1;
    copy();
    if (settings.state === "unsaved" && failures) return;
    if (rival.hidden) say("saving", settings.saving);
    due ??= Date.now() + SECONDS.atMost * 1000;
    later(Math.min(SECONDS.pause, (due - Date.now()) / 1000));
  }

  function ask(query, options) {
    const signal = AbortSignal.timeout(SECONDS.patience * 1000);
    return fetch(settings.address + query, { cache: "no-store", redirect: "error", signal, ...options });
  }

  function send(leaving) {
    const token = fields.csrfmiddlewaretoken.value;
    const body = new URLSearchParams({ csrfmiddlewaretoken: token, editor, turn, version });
    for (const [name, value] of Object.entries(read(form))) [value].flat().forEach((each) => body.append(name, each));
    // A browser refuses a request that outlives its page if it is over 64 KiB.
    return ask("", { method: "POST", body, keepalive: leaving && `${body}`.length < 60_000 });
  }

  function adopt(draft) {
    version = draft.version;
    beganBlank = !textOf(draft.words);
    rival.hidden = true;
    const isNews = !same(draft.words, read(form));
    // With no draft, an edit starts from the post, which may have changed too.
    if ("editing" in settings && !("body" in draft.words)) return location.replace(location.pathname);
    if (isNews) fill(form, draft.words);
    if (textOf(draft.words)) say("saved", isNews ? settings.fetched : settings.saved);
    else say("");
  }

  function showRival(draft) {
    const text = textOf(draft.words);
    fields.rival.value = draft.version;
    rival.querySelector("textarea").value = text;
    for (const part of rival.querySelectorAll("[data-if-text]")) part.hidden = !text;
    for (const part of rival.querySelectorAll("[data-if-empty]")) part.hidden = Boolean(text);
    rival.hidden = false;
    warn(settings.rival);
  }

  async function push(leaving) {
    let [sent, words] = [turn, read(form)];
    let response = await send(leaving);
    if (response.status === 403) {
      const fresh = await ask("&token");
      if (!fresh.ok) throw new Error(settings.signedOut);
      const { csrfmiddlewaretoken } = await fresh.json();
      for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = csrfmiddlewaretoken;
      [sent, words] = [turn, read(form)];
      response = await send(leaving);
    }
    if (response.headers.has("Candil-Signed-Out")) throw new Error(settings.signedOut);
    if (response.status === 404) throw new Error(settings.refused);
    const draft = await response.json();
    if (draft.error) throw new Error(draft.error);
    if (!draft.heard) {
      // Words begun on a blank page cannot be those that were posted elsewhere.
      if (!beganBlank || textOf(draft.words)) return showRival(draft);
      [version, turn] = [draft.version, turn + 1];
      return later(0);
    }
    beganBlank = false;
    heard = sent;
    if (turn === sent) {
      local.drop(editor);
      return adopt(draft);
    }
    if (same(draft.words, words)) version = draft.version;
    copy();
    later(SECONDS.pause);
  }

  async function pull() {
    const draft = await (await ask("")).json();
    if (turn === heard && draft.version > version) adopt(draft);
  }

  async function sync(leaving = false) {
    if (busy && !leaving) return later(SECONDS.pause);
    const isUnsaved = turn > heard;
    [busy, due] = [true, null];
    clearTimeout(timer);
    try {
      await (isUnsaved ? push(leaving) : pull());
      failures = 0;
    } catch (fault) {
      if (isUnsaved) warn(fault.name === "Error" ? fault.message : settings.offline);
      if (isUnsaved) later(Math.min(SECONDS.pause * 2 ** ++failures, SECONDS.longest));
    }
    busy = false;
  }

  function resume() {
    const dealtWith = JSON.parse(settings.heard);
    const isSpent = (kept) => kept.turn <= dealtWith[kept.editor];
    const kept = local.newestFirst();
    kept.filter(isSpent).forEach((spent) => local.drop(spent.editor));
    const typedEarly = [...form.querySelectorAll("textarea")].some((area) => area.value !== area.defaultValue);
    const isOwn = typedEarly || "sent" in settings || settings.state === "unsaved";
    const last = kept.find((each) => !isSpent(each) && (!isOwn || same(each.words, read(form))));
    if (last && !isOwn) {
      fill(form, last.words);
      beganBlank = false;
      if (last.editor !== settings.holder) version = last.version;
    }
    if (last || typedEarly || settings.state === "unsaved") changed();
    if (last && copied) local.drop(last.editor);
  }

  const flush = () => turn > heard && turn !== submitted && sync(true);

  form.addEventListener("input", ({ target }) => isWorded(target) && changed());
  form.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    beganBlank = false;
    // Sent again unchanged, the form must be the same to the letter, so that it acts once.
    if (turn !== submitted) {
      Object.entries({ editor, turn, version }).forEach(([name, value]) => (fields[name].value = value));
      form.dispatchEvent(new Event("candil:sending"));
    }
    submitted = turn;
    later(SECONDS.patience);
  });
  document.addEventListener("visibilitychange", () => (document.hidden ? flush() : sync()));
  addEventListener("pagehide", flush);
  addEventListener("focus", () => busy || sync());
  addEventListener("online", () => sync());

  // The draft restores the fields. The browser's own memory of them may be of a post already made.
  form.autocomplete = "off";
  form.querySelector("[value=keep]").hidden = true;
  resume();
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") sync();
}
