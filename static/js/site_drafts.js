// Loaded on every page: autosaves its text areas, and uploads drafts that earlier pages left.
import { complete } from "./draft_list.js";
import { keepForBack } from "./going_back.js";
import { convertOldCopies, deliverAll, site } from "./outbox.js";
import "./sign_out.js";
import { equip } from "./text_drafts.js";

// After the page's other scripts, so that the composer has taken its own copies.
addEventListener("DOMContentLoaded", () => {
  if (!site) return;
  convertOldCopies();
  equip();
  new MutationObserver(equip).observe(document.body, { childList: true, subtree: true });
  if (!site.owner) return;
  keepForBack(site.owner);
  const list = document.getElementById("drafts");
  const spare = Boolean(document.querySelector("[data-ends-account]"));
  // What cannot be saved now stays in the browser for the next page.
  const announce = ({ saved }) => saved && document.dispatchEvent(new Event("candil:delivered"));
  (list ? complete(list) : deliverAll({ spare }).then(announce)).catch(() => {});
});
