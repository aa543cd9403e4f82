// Reads a composer's fields into a draft's `words` object, and fills the fields from one.

const FIELDS = ["speaker", "body", "ooc", "intention", "skill", "target", "drawn"];
const TEXTS = ["body", "ooc", "intention"];

export const textOf = (words) => TEXTS.map((name) => words[name]?.trim()).filter(Boolean).join("\n\n");
export const isWorded = (field) => field.name === "to" || FIELDS.includes(field.name);

export function read(form) {
  const data = new FormData(form);
  const words = Object.fromEntries(FIELDS.filter((name) => data.has(name)).map((name) => [name, data.get(name)]));
  return data.has("to") ? { ...words, to: data.getAll("to") } : words;
}

export function encoded(fields) {
  const body = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) [value ?? []].flat().forEach((each) => body.append(name, each));
  return body;
}

export const same = (one, other) => [...FIELDS, "to"].every((name) => `${one[name] ?? ""}` === `${other[name] ?? ""}`);

// If none of its readers can be chosen any more, a private text is for the GMs, not for everyone.
export function address(form, to = [], name = "to") {
  const boxes = [...form.querySelectorAll(`[name=${name}]`)];
  const keys = to.length && !boxes.some((box) => to.includes(box.value)) ? ["gms"] : to;
  for (const box of boxes) box.checked = keys.includes(box.value);
}

export function fill(form, words) {
  const stray = !form.elements.intention && words.intention;
  const shown = stray ? { ...words, body: `${words.body}\n\n${stray}`.trimStart() } : words;
  for (const field of FIELDS.map((name) => form.elements[name]).filter(Boolean)) {
    const value = shown[field.name] ?? "";
    // An unavailable speaker stays selected, or the post would go out as someone else's.
    const isLost = value && field.dataset.lost && ![...field.options].some((option) => option.value === value);
    if (isLost) field.add(new Option(field.dataset.lost, value), 0);
    if (field.options && ![...field.options].some((option) => option.value === value)) continue;
    if (field.value !== value) field.value = value;
    if (value) field.closest("details")?.setAttribute("open", "");
  }
  address(form, words.to);
  form.dispatchEvent(new Event("candil:filled"));
}
