// The log's index, and as many of its parts as have been asked for, each held to its hash.
class LogError extends Error {}

const INDEX_LINE = /^(\d{6}\.txt) ([0-9a-f]{64}) (-|[\d-]{10}) (-|[\d-]{10})( undated)?$/;
const PART_HEAD = /^dice log 1\nprevious (\S+)\nwritten ([\d-]{10})\n/;
const partName = (count) => `${String(count).padStart(6, "0")}.txt`;
const dayOf = (entry) => (entry[0] === "-" ? null : entry.slice(0, 10));
const PARTS_AT_ONCE = 24; // A browser refuses some thousand requests at once.

// Whether a part may have an entry that begins so. One that is newer than this page has no span.
function mayHold({ first, last, undated, span }, start) {
  const day = dayOf(start), key = start.slice(0, given.log.spanCharacters);
  const hasDay = day ? first <= day && day <= last : undated;
  return hasDay && (!span || (span[0].slice(0, key.length) <= key && key <= span[1]));
}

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
      return { name, hash, first, last, undated: Boolean(undated), span: given.log.spans[at], lines: null };
    });
    if (!parts[given.log.parts - 1]?.hash.startsWith(given.log.code)) {
      throw new LogError("the log does not have the code that this page gives for it");
    }
    if (sha256(new TextEncoder().encode(lines.slice(0, given.log.parts).join("\n"))) !== given.log.indexHash) {
      throw new LogError("log/index.txt was changed after this page was written");
    }
    return Object.assign(new Log(), { read, parts });
  }

  get lastDay() {
    return this.parts.map((part) => part.last).sort().at(-1);
  }

  get unread() {
    return this.parts.filter((part) => !part.lines);
  }

  partsWith(starts) {
    return this.unread.filter((part) => starts.some((start) => mayHold(part, start)));
  }

  async load(parts) {
    for (let at = 0; at < parts.length; at += PARTS_AT_ONCE) {
      await Promise.all(parts.slice(at, at + PARTS_AT_ONCE).map((part) => this.loadPart(part)));
    }
  }

  async loadPart(part) {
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
  }

  // Each entry with the part of each of its copies. It counts only once all parts that may hold
  // it are read, since any of them may withdraw it.
  entries() {
    const standing = new Map(), withdrawn = new Map(), unreadByDay = new Map();
    const isWhole = (entry) => {
      const day = dayOf(entry) ?? "-";
      if (!unreadByDay.has(day)) unreadByDay.set(day, this.partsWith([day]));
      return !unreadByDay.get(day).some((part) => mayHold(part, entry));
    };
    for (const part of this.parts) {
      for (const line of part.lines ?? []) {
        const entry = line.slice(2);
        if (!isWhole(entry)) continue;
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
