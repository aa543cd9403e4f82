// Saves this browser's local copies into the list of drafts, and shows those that cannot be saved.
import { copies } from "./copies.js";
import { textOf } from "./draft_words.js";
import { deliverAll } from "./outbox.js";

function show(list, store, copy) {
  const box = document.getElementById("unsaved-draft").content.firstElementChild.cloneNode(true);
  const area = box.querySelector("textarea");
  area.value = textOf(copy.words);
  area.id = box.querySelector("label").htmlFor = `copy-${copy.editor}`;
  box.querySelector("button").addEventListener("click", () => {
    store.drop(copy.editor);
    box.remove();
  });
  list.querySelector(".empty")?.remove();
  list.prepend(box);
}

export async function complete(list) {
  const { saved, left } = await deliverAll({ spare: true });
  if (saved > 0) return location.reload();
  for (const store of left.map(copies)) store.newestFirst().forEach((copy) => show(list, store, copy));
}
