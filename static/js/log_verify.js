// The "Verify this log" button. All its messages are in templates/log/_verify.html.
import { verify } from "./log_check.js";
import { Fault, linesOf } from "./log_records.js";

const panel = document.getElementById("verify");
const button = panel.querySelector("[data-start]");
const progress = panel.querySelector("progress");
const ADDRESS = `candil:chain:${panel.dataset.log}`;
const headKey = (name) => `candil:head:${name}`;

function say(name, values = {}) {
  const message = panel.querySelector(`[data-says="${name}"]`);
  for (const slot of message.querySelectorAll("[data-slot]")) slot.textContent = values[slot.dataset.slot];
  message.hidden = false;
}

function hush() {
  for (const message of panel.querySelectorAll("[data-says]")) message.hidden = true;
}

// Storage can be switched off or full, and the other checks are worth making without it.
function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember({ name, head, entries }) {
  try {
    localStorage.setItem(headKey(name), JSON.stringify({ number: entries - 1, hash: head }));
    localStorage.setItem(ADDRESS, JSON.stringify(name));
    return true;
  } catch {
    return false;
  }
}

function accept(report, kept) {
  const last = report.entries - 1;
  say("sound", { ...report, last });
  if (report.rekeys.length) say("rekey", { numbers: report.rekeys.map((number) => `#${number}`).join(", ") });
  if (!remember(report)) say("forgetful");
  else say(kept ? "extends" : "first", { ...kept, last });
}

function alarm(name, values, report) {
  say(name, values);
  say("evidence");
  panel.querySelector("[data-accept]").onclick = () => {
    hush();
    accept(report, null);
    button.focus();
  };
}

async function check() {
  const formerName = recall(ADDRESS);
  const response = await fetch(panel.dataset.log, { cache: "no-store", redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  let kept = null;
  let holdsKept = false;
  let holdsShown = false;
  const report = await verify(linesOf(response.body), async ({ name, head, entries }) => {
    if (entries === 1) kept = recall(headKey(name));
    holdsKept ||= head === kept?.hash;
    holdsShown ||= head === panel.dataset.head;
    if (entries % 100 === 1) {
      progress.value = entries;
      // WebCrypto may answer so fast that the page never gets a turn to draw.
      if (!document.hidden) await new Promise((resume) => setTimeout(resume));
    }
  });
  if (formerName && formerName !== report.name) alarm("other-chain", { hash: formerName }, report);
  else if (kept && !holdsKept) alarm("rewritten", kept, report);
  else if (!holdsShown) say("not-shown");
  else accept(report, kept);
}

button.addEventListener("click", async () => {
  if (!progress.hidden) return;
  hush();
  progress.value = 0;
  progress.hidden = false;
  try {
    await check();
  } catch (error) {
    if (error instanceof Fault && error.number !== null) {
      say("broken", { number: error.number, cause: panel.querySelector(`[data-cause~="${error.message}"]`).textContent });
    } else {
      say("unfetched");
    }
  } finally {
    progress.hidden = true;
  }
});

if (globalThis.crypto?.subtle) button.hidden = false;
else say("no-crypto");
