// Signing out saves the drafts that only this browser has, and then clears its storage.
import { PREFIX, attempt } from "./copies.js";
import { deliverAll, ownCopies, site } from "./outbox.js";

const tabs = new BroadcastChannel("candil signed out");

function explain(form, text) {
  form.querySelector("[role=alert]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
  form.prepend(notice);
}

// Keeps the remaining drafts: they are the only copies for an account whose sign-in expired here.
// The hashes that "Verify this log" remembers hold nobody's words, and are what shows a rewritten log.
const KEPT = [PREFIX, "candil:head:", "candil:chain:"];

function clearStorage() {
  const isKept = (key) => KEPT.some((start) => key.startsWith(start));
  attempt(() => Object.keys(localStorage).forEach((key) => isKept(key) || localStorage.removeItem(key)));
  attempt(() => sessionStorage.clear());
}

async function signOut(form) {
  if ((await deliverAll({ spare: true })).left.length) return explain(form, site.unsaved);
  const { token } = await ownCopies();
  if (token) {
    const body = new URLSearchParams({ csrfmiddlewaretoken: token });
    const response = await fetch(form.action, { method: "POST", body, redirect: "manual" });
    if (response.type !== "opaqueredirect") return explain(form, site.unreachable);
  }
  clearStorage();
  tabs.postMessage(null);
  location.replace(site.home);
}

tabs.addEventListener("message", () => {
  clearStorage();
  location.replace(site?.home ?? "/");
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!site || form.getAttribute("action") !== site.signOut) return;
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  await signOut(form).catch(() => explain(form, site.unreachable));
  button.disabled = false;
});
