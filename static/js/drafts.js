// Autosaves a draft. The browser keeps a local copy of whatever the server has not confirmed.
//
// Each open page has a random id, `editor`, and numbers its changes in `turn`. The server records
// the last turn that it processed, so a late save is ignored, and a local copy is dropped only when
// it is safe.
import { copies } from "./copies.js";
import { encoded, same, textOf } from "./draft_words.js";

const SECONDS = { pause: 1.5, atMost: 10, patience: 20, longest: 60 };

// The URLs of the drafts that this page autosaves.
export const onThisPage = new Set();

export function ask(address, options) {
  const signal = AbortSignal.timeout(SECONDS.patience * 1000);
  return fetch(address, { cache: "no-store", redirect: "manual", signal, ...options });
}

export const labelled = (name) =>
  [name?.trim(), document.title.replace(/^● | · Candil$/g, "")].filter(Boolean).join(" · ");

// `line` shows the draft's status. `fields` reads and writes the form:
// - read() returns the draft's `words`.
// - show(words) fills the form, or returns false if the writer must choose first.
// - showRival(draft) shows a conflicting stored draft, or hides it if given null.
export function keepDraft({ address, label, form, line, fields }) {
  const settings = line.dataset;
  const [status, signIn, announcer] = line.children;
  const local = copies(address);
  const editor = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");

  let version = 0;
  let follows = "";
  let turn = 0;
  let heard = 0;
  let submitted = null; // the draft version that was sent with the form
  let copied = false;
  let beganBlank = !textOf(fields.read());
  let hasRival = false;
  let failures = 0;
  let busy = false;
  let timer = null;
  let due = null;

  function say(state, text = "") {
    // Only a change for the worse, or its end, is worth interrupting a screen reader for.
    const news = state === "unsaved" || announcer.textContent;
    if (news && state !== "saving") announcer.textContent = state === "unsaved" ? text : "";
    settings.state = state;
    status.textContent = text;
    signIn.hidden = !text.startsWith(settings.signedOut);
  }

  const hand = () => ({ editor, turn, version, follows });
  const warn = (cause) => say("unsaved", `${cause} ${copied ? settings.local : settings.noCopy}`);
  const copy = () => (copied = local.keep({ ...hand(), label, words: fields.read(), at: Date.now() }));

  function later(seconds) {
    clearTimeout(timer);
    timer = setTimeout(sync, seconds * 1000);
  }

  function changed() {
    turn += 1;
    copy();
    if (settings.state === "unsaved" && failures) return;
    if (!hasRival) say("saving", settings.saving);
    due ??= Date.now() + SECONDS.atMost * 1000;
    later(Math.min(SECONDS.pause, (due - Date.now()) / 1000));
  }

  function send(leaving) {
    const csrfmiddlewaretoken = form.elements.csrfmiddlewaretoken.value;
    const body = encoded({ csrfmiddlewaretoken, label, ...hand(), ...fields.read() });
    // A browser refuses a request that outlives its page if it is over 64 KiB.
    return ask(address, { method: "POST", body, keepalive: leaving && `${body}`.length < 60_000 });
  }

  function setRival(draft) {
    hasRival = Boolean(draft);
    fields.showRival(draft);
  }

  function adopt(draft) {
    const isNews = !same(draft.words, fields.read());
    if (!fields.show(draft.words, isNews)) return setRival(draft);
    version = draft.version;
    beganBlank = !textOf(draft.words);
    if (isNews) submitted = null;
    setRival(null);
    if (textOf(draft.words)) say("saved", isNews ? settings.fetched : settings.saved);
    else say("");
  }

  async function push(leaving) {
    let [sent, words] = [turn, fields.read()];
    let response = await send(leaving);
    if (response.status === 403) {
      const fresh = await ask(`${address}&token`);
      if (!fresh.ok) throw new Error(settings.signedOut);
      const { csrfmiddlewaretoken } = await fresh.json();
      for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = csrfmiddlewaretoken;
      [sent, words] = [turn, fields.read()];
      response = await send(leaving);
    }
    if (response.headers.has("Candil-Signed-Out")) throw new Error(settings.signedOut);
    if (response.status === 404) throw new Error(settings.refused);
    const draft = await response.json();
    if (draft.error) throw new Error(draft.error);
    if (!draft.heard) {
      // Text begun on a blank page cannot be the text that was posted elsewhere.
      if (!beganBlank || textOf(draft.words)) {
        setRival(draft);
        return warn(settings.rival);
      }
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
    if (!line.isConnected) return;
    const draft = await (await ask(address)).json();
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

  const flush = () => turn > heard && turn !== submitted?.turn && sync(true);

  document.addEventListener("visibilitychange", () => (document.hidden ? flush() : sync()));
  addEventListener("pagehide", flush);
  addEventListener("focus", () => busy || sync());
  addEventListener("online", () => sync());
  onThisPage.add(address);

  return {
    local,
    changed,
    sync,
    isUntouched: () => turn === 0,
    // Records the draft version, or the other page's copy, that this page's text is based on.
    startFrom(earlier) {
      version = Number(earlier.version);
      follows = earlier.editor ?? "";
      setRival(null);
    },
    // Continues from another page's copy, whose text is now in the fields.
    takeOver(kept, { isBlank = false } = {}) {
      beganBlank = isBlank;
      changed();
      if (copied) local.drop(kept.editor);
    },
    // An unchanged form must be resubmitted with identical data, so that it acts once.
    submit() {
      const isNew = turn !== submitted?.turn;
      if (isNew) submitted = hand();
      beganBlank = false;
      later(SECONDS.patience);
      return { hand: submitted, isNew };
    },
  };
}
