// A player's file to its matches, as far as their dice go. Tests hold this to the Python parsers.
//
// A match is { day, time, players, games }, and a game is { number, dice, isLastUnplayed,
// isCutShort, hasGap }. Its dice are a character a roll, whose code in hexadecimal is the two dice.
class FileError extends Error {}

const MAX_FILE_BYTES = 32 * 2 ** 20;
const rollOf = (dice) => String.fromCharCode(parseInt([...dice].sort().reverse().join(""), 16));

async function readMatches(file) {
  if (file.size > MAX_FILE_BYTES) throw new FileError("it is too large to be a match file");
  const buffer = await file.arrayBuffer().catch(() => {
    throw new FileError("it is a folder, or cannot be opened. Choose the files in it");
  });
  const text = decode(new Uint8Array(buffer));
  if (/^(PK\x03\x04|\x1f)/.test(text)) throw new FileError("it is packed in a way that this page cannot open. Unpack it first");
  const read = /^\s*\(\s*;\s*[A-Z]/.test(text) ? readSgf : GNUBG_HEADING.test(text) ? readGnubgText : readText;
  const matches = read(text);
  if (!matches.length) {
    throw new FileError("it is no match in SGF or in .mat text. Export it in one of those forms");
  }
  const named = file.name.match(/^\d{4}-\d\d-\d\dT([\d-]{8})/);
  return matches.map(({ date, time, names, games }) => ({
    day: readDay(date),
    time: (time ?? named?.[1])?.match(/(\d\d?)\D(\d\d)/)?.slice(1).join("").padStart(4, "0"),
    // As much of a name as every program keeps.
    players: names.map((name) => name.toLowerCase().replace(/[^a-z0-9]/g, "").slice(0, 12)).filter(Boolean),
    games: games.map((game, at) => ({ ...game, number: at + 1 })).filter((game) => game.dice),
  }));
}

// Dice are ASCII, so any encoding but UTF-16 may pass for UTF-8.
function decode(bytes) {
  const [first, second] = bytes;
  const encoding = first === 0xff || second === 0 ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\r?\n|\r/g, "\n");
}

// Null unless it can be read only one way. A match without a day is looked for everywhere.
function readDay(written = "") {
  const [, first, mark, second, third] = written.match(/^\s*(\d{1,4})([-./ ]) ?(\d\d?)[-./ ] ?(\d{1,4})(?!\d)/) ?? [];
  let readings = [];
  if (first?.length === 4) readings = [[first, second, third]];
  else if (third?.length === 4) readings = [[third, second, first], ...(mark === "." ? [] : [[third, first, second]])];
  const days = new Set(readings.map((parts) => parts.map((part) => part.padStart(2, "0")).join("-")));
  const real = [...days].filter((day) => new Date(day).toJSON()?.startsWith(day));
  const isBelievable = real[0] > "1980-01-01" && new Date(real[0]) <= Date.now() + 2 * 86400000;
  return real.length === 1 && isBelievable ? real[0] : null;
}

// Games to matches, each in the order of play. Some sites write the newest game first.
// A game has `match`, what its heading says of the match, and its `index` and `points` before it.
function intoMatches(games) {
  const matches = [];
  for (const game of games) {
    const earlier = matches.at(-1), last = earlier?.at(-1);
    const isSameMatch = last && (game.match.key === last.match.key || game.match.key === null);
    const isFalling = last && earlier[0].index > last.index;
    const rises = last && (game.index > last.index || (game.index === last.index && game.points > last.points));
    const falls = last && game.index === last.index - 1 && game.points < last.points;
    if (isSameMatch && (rises ? !isFalling : falls && (isFalling || earlier.length === 1))) earlier.push(game);
    else matches.push([game]);
  }
  return matches.map((found) => ({
    ...found[0].match,
    date: found.find((game) => game.match.date)?.match.date,
    games: found[0].index > found.at(-1).index ? found.reverse() : found,
  }));
}
