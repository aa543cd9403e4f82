// Adds to the list of drafts those that the server never took, as when their scene was lost.
import { copies, placesWithCopies } from "./copies.js";
import { textOf } from "./draft_words.js";

const list = document.getElementById("drafts");
const seats = list.dataset.seats.split(" ");
const heard = JSON.parse(list.dataset.heard);
const isOwn = (place) => seats.includes(new URLSearchParams(place.split("?")[1]).get("member"));

function show(store, copy) {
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

for (const store of placesWithCopies().filter(isOwn).map(copies)) {
  for (const copy of store.newestFirst()) {
    if (textOf(copy.words) && !(copy.turn <= heard[copy.editor])) show(store, copy);
  }
}
