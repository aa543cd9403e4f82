// Uploads the local copies that earlier pages left. Another account's copies wait for that account.
import { PREFIX, attempt, copies, placesWithCopies } from "./copies.js";
import { encoded, textOf } from "./draft_words.js";
import { ask, onThisPage } from "./drafts.js";

// Missing while a GM views as someone else.
export const site = document.getElementById("text-draft")?.dataset;

export const textAddress = (page, field, owner = site.owner) => `${site.address}?${encoded({ owner, page, field })}`;

// Earlier versions kept a text under its account, page and field, and nowhere else.
export function convertOldCopies() {
  for (const place of placesWithCopies().filter((each) => each.startsWith("page "))) {
    const [, owner, page, field] = place.split(" ");
    const address = textAddress(page, field, owner);
    for (const { editor, words, readers, at } of copies(place).newestFirst()) {
      const copy = { editor, turn: 1, version: 0, at, words: { body: words, ...(readers.length && { to: readers }) } };
      const kept = owner ? copies(address).keep(copy) : attempt(() => !sessionStorage.setItem(PREFIX + address, words));
      if (kept) copies(place).drop(editor);
    }
  }
}

async function isHeard(address, { editor, turn, version, follows, label, words }, csrfmiddlewaretoken) {
  // An edit with no recorded base must not be treated as an edit of the current text.
  const drawn = address.includes("&post=") ? "" : undefined;
  const body = encoded({ csrfmiddlewaretoken, editor, turn, version, follows, label, drawn, ...words });
  const response = await ask(address, { method: "POST", body });
  if (response.status === 404) return false;
  if (!response.ok && response.status !== 400) throw new Error(response.statusText);
  return Boolean((await response.json()).heard);
}

// Returns the copies still unsaved, newest first. With `spare`, one that conflicts with another
// draft, or whose form no longer exists, is saved as a separate draft.
export async function deliver(address, token, { spare = false } = {}) {
  const store = copies(address);
  const url = new URL(address, location.origin);
  const page = url.searchParams.get("page") ?? url.pathname;
  for (const copy of store.newestFirst()) {
    const saveApart = () => isHeard(textAddress(page, `spare-${copy.editor}-${copy.turn}`), { ...copy, version: 0 }, token);
    const isSafe = (await isHeard(address, copy, token)) || (spare && (!textOf(copy.words) || (await saveApart())));
    if (isSafe) store.dropUnlessNewer(copy);
  }
  return store.newestFirst();
}

// The draft URLs for which the signed-in user has local copies, and their CSRF token.
export async function ownCopies() {
  const response = await ask(`${site.ownerAddress}?token`);
  if (response.type === "opaqueredirect") return { addresses: [] };
  const { owner, seats, csrfmiddlewaretoken: token } = await response.json();
  const isOwn = (query) => query.get("owner") === owner || seats.includes(query.get("member"));
  const addresses = placesWithCopies().filter((address) => isOwn(new URLSearchParams(address.split("?")[1])));
  site.owner = owner;
  return { addresses, token };
}

// Returns how many copies were saved, and the addresses that still have some.
export async function deliverAll(options) {
  const done = { saved: 0, left: [] };
  if (placesWithCopies().every((address) => onThisPage.has(address))) return done;
  const { addresses, token } = await ownCopies();
  for (const address of addresses.filter((each) => !onThisPage.has(each))) {
    const before = copies(address).newestFirst().length;
    const { length } = await deliver(address, token, options).catch(() => copies(address).newestFirst());
    done.saved += before - length;
    if (length) done.left.push(address);
  }
  return done;
}
