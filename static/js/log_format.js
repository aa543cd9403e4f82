// The roll log's hashes, salts and dice, as docs/development/roll-log.md specifies them.

export const utf8 = (text) => new TextEncoder().encode(text);
export const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

const hex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

function joined(first, second) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

// Written out by hand, because an object lists keys such as "10" and "9" by their value.
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

export const sha256 = async (data) => hex(await crypto.subtle.digest("SHA-256", data));
export const commitment = (salt, text) => sha256(joined(bytes(salt), utf8(text)));

export const keyOf = (secret) =>
  crypto.subtle.importKey("raw", bytes(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);

export const derivedSalt = async (key, layer) =>
  hex(await crypto.subtle.sign("HMAC", key, utf8(`candil/1/salt/${layer}`)));

async function* numbers(key) {
  for (let counter = 0; ; counter += 1) {
    const suffix = new Uint8Array(4);
    new DataView(suffix.buffer).setUint32(0, counter);
    const block = new DataView(await crypto.subtle.sign("HMAC", key, joined(utf8("candil/1/dice/"), suffix)));
    for (let offset = 0; offset < 32; offset += 4) yield block.getUint32(offset);
  }
}

export async function faces(key, dice) {
  const stream = numbers(key);
  const thrown = [];
  for (const sides of dice) {
    let number;
    do number = (await stream.next()).value;
    while (number >= 2 ** 32 - (2 ** 32 % sides));
    thrown.push((number % sides) + 1);
  }
  return thrown;
}
