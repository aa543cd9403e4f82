// Local copies, in localStorage, of drafts that the server has not yet saved.

// Storage may be full, or switched off.
export function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

export const PREFIX = "candil draft ";
const allKeys = () => attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX));

export const placesWithCopies = () => [...new Set(allKeys().map((key) => key.slice(PREFIX.length, key.lastIndexOf(" "))))];

// One copy for each open page, so that two tabs do not overwrite each other.
// `place` says who is typing, and where.
export function copies(place) {
  const prefix = `${PREFIX}${place} `;
  const keys = () => allKeys().filter((key) => key.startsWith(prefix));
  const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key)));
  return {
    keep: (copy) => attempt(() => !localStorage.setItem(prefix + copy.editor, JSON.stringify(copy)), false),
    drop: (editor) => attempt(() => localStorage.removeItem(prefix + editor)),
    // Its page may still be open in another tab, and have stored a newer copy.
    dropUnlessNewer: ({ editor, turn }) => read(prefix + editor)?.turn > turn || attempt(() => localStorage.removeItem(prefix + editor)),
    newestFirst: () =>
      keys()
        .map(read)
        .filter((copy) => copy?.words)
        .sort((one, other) => other.at - one.at),
  };
}
