// The checks of campaign/ledger/verify.py, in the same order, except replaying the rules.
import { bytes, canonical, commitment, derivedSalt, faces, isObject, keyOf, sha256, utf8 } from "./log_format.js";
import { Fault, LAYERS, isDice, isHex, isWhole, parse, require } from "./log_records.js";

const MENDS = ["void", "correct", "override"];
const DICELESS = ["start", "correct", "open", "rekey"];

// Throws a Fault at the first bad entry. `seen` gets the report after each good one.
export async function verify(lines, seen = () => {}) {
  const chain = new Chain();
  for await (const line of lines) {
    if (!line.trim()) continue;
    try {
      await chain.take(parse(line));
    } catch (error) {
      // A RangeError is a layer nested too deep to encode.
      const fault = error instanceof RangeError ? new Fault("shape") : error;
      if (fault instanceof Fault) fault.number = chain.report.entries;
      throw fault;
    }
    await seen(chain.report);
  }
  require(chain.report.entries, "empty");
  return chain.report;
}

class Chain {
  report = {
    name: "", head: "", entries: 0, disclosed: 0, sealed: 0, hidden: 0, dice: 0, struck: 0, mended: 0, rekeys: [],
  };
  #promised = "";
  #visibilities = [];
  #throws = [];

  async take(record) {
    await this.#checkHeader(record);
    let struck = 0;
    for (const name of LAYERS) if (name in record) struck += await checkLayer(record, name);
    checkDisclosure(record);
    if (record.detail) {
      await this.#checkDice(record);
      this.#checkReferences(record);
    }
    this.#count(record, struck);
  }

  async #checkHeader({ hash, header }) {
    const number = this.report.entries;
    require(header.number === number, "number");
    require(hash === (await sha256(utf8(canonical(header)))), "hash");
    require(header.previous === (this.report.head || null), "chain");
    require((header.type === "start") === (number === 0), "start");
    const mends = MENDS.includes(header.type);
    require(header.refers === null ? !mends : header.refers >= 0 && header.refers < number, "refers");
    if (mends) require(this.#visibilities[header.refers] === header.visibility, "mend");
  }

  async #checkDice(record) {
    const { secret, dice } = record.detail.content;
    const { type } = record.header;
    require(isHex(secret) && isDice(dice), "shape");
    require(["start", "rekey"].includes(type) || (await sha256(bytes(secret))) === this.#promised, "secret");
    const key = await keyOf(secret);
    for (const name of ["summary", "detail"]) require(record[name].salt === (await derivedSalt(key, name)), "salt");
    require(!DICELESS.includes(type) || !dice.length, "diceless");
    const thrown = await faces(key, dice.map((die) => die.sides));
    require(dice.every((die, place) => die.face === thrown[place]), "dice");
  }

  #checkReferences(record) {
    const { type, refers, number } = record.header;
    const { reused } = record.detail.content;
    require(reused === undefined || (type === "correct" && isDice(reused)), "shape");
    if (type === "correct") {
      require([null, throwOf(record)].includes(this.#throws[refers]), "reused");
    }
    if (type === "open") {
      const opens = record.summary.content.facts?.opens;
      require(Array.isArray(opens) && opens.every(isWhole), "shape");
      require(opens.every((each) => each >= 0 && each < number && this.#throws[each] !== null), "opens");
      for (const each of opens) this.#visibilities[each] = "open";
    }
  }

  #count(record, struck) {
    const { report } = this;
    const { hash, header, summary, detail } = record;
    this.#promised = header.next_secret;
    this.#visibilities.push(header.visibility);
    // An override passes on the dice that it mends, for a correction of it to reuse.
    const passedOn = header.type === "override" ? this.#throws[header.refers] : null;
    this.#throws.push(detail ? (passedOn ?? throwOf(record)) : null);
    report.name ||= hash;
    report.head = hash;
    report.entries += 1;
    report.struck += struck;
    report.dice += detail?.content.dice.length ?? 0;
    report[detail ? "disclosed" : summary ? "sealed" : "hidden"] += 1;
    if (MENDS.includes(header.type)) report.mended += 1;
    if (header.type === "rekey") report.rekeys.push(header.number);
  }
}

// The entry's dice: those that it reused, or else its own.
function throwOf({ detail }) {
  const dice = detail.content.reused ?? detail.content.dice;
  return dice.map((die) => `${die.face}/${die.sides}`).join();
}

function wordHashes(value) {
  if (isObject(value) && typeof value.words === "string" && Object.keys(value).length === 1) return [value.words];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(wordHashes) : [];
}

// Returns how many of the layer's texts are struck out.
async function checkLayer(record, name) {
  const { salt, content, words } = record[name];
  require((await commitment(salt, canonical(content))) === record.header[name], name);
  const used = new Set(wordHashes(content));
  for (const [digest, { salt, text }] of Object.entries(words)) {
    require((await commitment(salt, text)) === digest && used.has(digest), "words");
  }
  return used.size - Object.keys(words).length;
}

function checkDisclosure(record) {
  const { header, summary } = record;
  let owed = { open: 2, sealed: 1 }[header.visibility] ?? 0;
  if (["start", "open"].includes(header.type) || (summary && summary.content.sealed !== true)) owed = 2;
  const given = LAYERS.filter((name) => name in record);
  require(given.join() === LAYERS.slice(0, Math.max(owed, given.length)).join(), "withheld");
}
