// Reads a downloaded log a line at a time, and refuses whatever is not shaped like a record.
import { isObject } from "./log_format.js";

export const LAYERS = ["summary", "detail", "effects"];
const TYPES = ["start", "roll", "choice", "adjust", "void", "correct", "override", "open", "rekey"];
const VISIBILITIES = ["open", "sealed", "private", "secret"];
const HASHES = ["next_secret", ...LAYERS];
const HEADER = ["format", "number", "time", "type", "visibility", "refers", "previous", ...HASHES];
const FIELDS = {
  summary: ["kind", "by", "post", "intentions", "actor", "modifiers", "attempt", "override", "sealed", "outcome", "facts"],
  detail: ["secret", "system", "dice", "facts"],
  effects: ["facts", "changes"],
};

// The message is one of the codes of campaign/ledger/verify_errors.py.
export class Fault extends Error {
  number = null;
}

export function require(condition, code) {
  if (!condition) throw new Fault(code);
}

const matches = (pattern, value) => typeof value === "string" && pattern.test(value);
const has = (value, keys) =>
  isObject(value) && Object.keys(value).length === keys.length && keys.every((key) => Object.hasOwn(value, key));

export const isWhole = Number.isSafeInteger;
export const isHex = (value) => matches(/^[0-9a-f]{64}$/, value);

const isDie = (die) =>
  has(die, ["sides", "face"]) && isWhole(die.face) && isWhole(die.sides) && die.sides >= 1 && die.sides <= 2 ** 32;
export const isDice = (value) => Array.isArray(value) && value.every(isDie);

const isHeader = (header) =>
  has(header, HEADER) &&
  isWhole(header.number) &&
  matches(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, header.time) &&
  TYPES.includes(header.type) &&
  VISIBILITIES.includes(header.visibility) &&
  (header.refers === null || isWhole(header.refers)) &&
  HASHES.every((name) => isHex(header[name]));

// A salt longer than 32 bytes could swallow the start of the text.
const isWords = (words) => has(words, ["salt", "text"]) && isHex(words.salt) && matches(/^\P{Cs}*$/u, words.text);

const isLayer = (layer) =>
  has(layer, ["salt", "content", "words"]) &&
  isHex(layer.salt) &&
  isObject(layer.content) &&
  isObject(layer.words) &&
  Object.values(layer.words).every(isWords);

const hasFields = (name, content) =>
  has(content, FIELDS[name]) || (name === "detail" && has(content, [...FIELDS.detail, "reused"]));

const withoutStrings = (json) => json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, "");

export function parse(line) {
  let record, again;
  try {
    record = JSON.parse(line);
    again = JSON.stringify(record);
  } catch {
    throw new Fault("json");
  }
  // JSON.parse says nothing when it drops a key given twice, rounds a number or reads 1.0 as 1.
  const bare = withoutStrings(line);
  require(bare.split(":").length === withoutStrings(again).split(":").length, "shape");
  require(!/\d[.eE]/.test(bare) && (bare.match(/\d{16,}/g) ?? []).map(Number).every(isWhole), "shape");
  require(isObject(record) && isObject(record.header) && isWhole(record.header.format), "shape");
  require(record.header.format === 1, "format");
  const layers = LAYERS.filter((name) => name in record);
  require(has(record, ["hash", "header", ...layers]) && isHeader(record.header), "shape");
  require(layers.every((name) => isLayer(record[name]) && hasFields(name, record[name].content)), "shape");
  return record;
}

export async function* linesOf(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split(/[\r\n]/);
      rest = lines.pop();
      yield* lines;
    }
    yield rest;
  } finally {
    await reader.cancel();
  }
}
