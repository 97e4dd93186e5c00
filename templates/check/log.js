// The log's index, and as many of its parts as have been asked for, each held to its hash.
class LogError extends Error {}

const INDEX_LINE = /^(\d{6}\.txt) ([0-9a-f]{64}) (-|[\d-]{10}) (-|[\d-]{10})( undated)?$/;
const PART_HEAD = /^dice log 1\nprevious (\S+)\nwritten ([\d-]{10})\n/;
const partName = (count) => `${String(count).padStart(6, "0")}.txt`;
const dayOf = (entry) => (entry[0] === "-" ? null : entry.slice(0, 10));

async function fetchFromSite(name) {
  const response = await fetch(`log/${name}`, { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new LogError(`log/${name} could not be fetched from the site`);
  return new Uint8Array(await response.arrayBuffer());
}

function readFromFolder(files) {
  return async (name) => {
    const file = files.find((each) => each.name === name);
    if (!file) throw new LogError(`the folder has no ${name}`);
    return new Uint8Array(await file.arrayBuffer());
  };
}

class Log {
  static async open(read) {
    const lines = new TextDecoder().decode(await read("index.txt")).trim().split(/\r?\n/);
    const parts = lines.map((line, at) => {
      const [, name, hash, first, last, undated] = line.match(INDEX_LINE) ?? [];
      if (name !== partName(at + 1)) throw new LogError(`line ${at + 1} of log/index.txt is wrong`);
      return { name, hash, first, last, undated: Boolean(undated), lines: null };
    });
    if (!parts[given.log.parts - 1]?.hash.startsWith(given.log.code)) {
      throw new LogError("the log does not have the code that this page gives for it");
    }
    return Object.assign(new Log(), { read, parts });
  }

  get lastDay() {
    return this.parts.map((part) => part.last).sort().at(-1);
  }

  get unread() {
    return this.parts.filter((part) => !part.lines);
  }

  // The day null stands for the undated matches.
  partsOf(days) {
    const holds = (part, day) => (day ? part.first <= day && day <= part.last : part.undated);
    return this.parts.filter((part) => days.some((day) => holds(part, day)));
  }

  async load(parts) {
    await Promise.all(parts.filter((part) => !part.lines).map(async (part) => {
      const bytes = await this.read(part.name);
      if (sha256(bytes) !== part.hash) {
        throw new LogError(`log/${part.name} does not have the hash that the index lists for it`);
      }
      const text = new TextDecoder().decode(bytes);
      const before = this.parts[this.parts.indexOf(part) - 1];
      if (text.match(PART_HEAD)?.[1] !== (before?.hash ?? "-")) {
        throw new LogError(`log/${part.name} does not follow from the part before it`);
      }
      part.lines = text.split("\n").slice(3, -1);
    }));
  }

  // Each entry with the part of each of its copies. A day counts only once all of its parts are
  // read, since any of them may withdraw a match.
  entries() {
    const standing = new Map(), withdrawn = new Map(), wholeDays = new Map();
    const isWhole = (day) => {
      if (!wholeDays.has(day)) wholeDays.set(day, this.partsOf([day]).every((part) => part.lines));
      return wholeDays.get(day);
    };
    for (const part of this.parts) {
      for (const line of part.lines ?? []) {
        const entry = line.slice(2);
        if (!isWhole(dayOf(entry))) continue;
        const copies = standing.get(entry) ?? [];
        if (line[0] === "+") copies.push(part.name);
        else copies.pop();
        standing.set(entry, copies);
        withdrawn.delete(entry);
        if (!copies.length) {
          standing.delete(entry);
          withdrawn.set(entry, [part.name]);
        }
      }
    }
    return { standing, withdrawn };
  }
}
