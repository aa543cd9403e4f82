// Signed-in pages are not cached, so Back loads a fresh form. Drafts refill its text areas, the
// browser its choices, and this file its text inputs. In an edit form, each restored field also
// gets back its old base value, so that it cannot silently overwrite a newer one.
import { attempt } from "./copies.js";
import { isChanged } from "./patch.js";

const FIELDS = "form[method=post]:not(#composer) :is(select, input:not([type=hidden]))[name]";

const drawnOf = (form) => JSON.parse(form.elements.drawn?.value || "{}");
const placeOf = (field) => `${field.form.getAttribute("action")} ${field.name}`;

function putBack(kept) {
  for (const field of document.querySelectorAll(FIELDS)) {
    const { text, base } = kept[placeOf(field)] ?? {};
    if (text !== undefined) field.value = text;
    if (!base || !isChanged(field)) continue;
    const drawn = drawnOf(field.form);
    field.form.elements.drawn.value = JSON.stringify({ ...drawn, base: { ...drawn.base, [field.name]: base } });
  }
}

export function keepForBack(owner) {
  const key = `candil typed ${owner} ${location.pathname}`;
  const wentBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const kept = (wentBack && attempt(() => JSON.parse(sessionStorage.getItem(key)))) || {};
  if (!wentBack) attempt(() => sessionStorage.removeItem(key));
  // After the browser has put back what it remembers.
  else addEventListener("pageshow", () => setTimeout(putBack, 0, kept), { once: true });

  document.addEventListener("input", ({ target }) => {
    if (!target.matches(FIELDS)) return;
    const text = target.type === "text" ? target.value : undefined;
    const base = kept[placeOf(target)]?.base ?? drawnOf(target.form).base?.[target.name];
    kept[placeOf(target)] = { text, base };
    attempt(() => sessionStorage.setItem(key, JSON.stringify(kept)));
  });
}
