// The dice of Jellyfish-style text, in the dialects that sites and programs write.
const GAME_LINE = /^game +#?(\d{1,6})(?: of \d+| \([a-z -]{1,30}\))? ?:?$/i;
const TAG_LINE = /^[;\s]*\[\s*(?:event)? ?(date|time)\s+"?([^"\]]*)/i;
const SCORE_LINE = /^(.*?): ?(\d{1,6})(.*): *(\d{1,6})$/;
const ROW = /^(?:\d+\)|\d\d ?:(?!\d\d(?![\d/])))/;
// Dice that end another number are none, but a play may touch them.
const CELL = /(?<!(?:^|[ )])\d+)(\d\d|(?<= )\d) ?:|(?<![^ ])(\d{1,5})\)|\b((?:re)?double|beaver|take|accept|drop|pass|reject)|\b(wins? +-?\d)/gi;
const NO_CELLS = /\([^()]*;[-\d; ]{60,200}\)| [;#] (?!.*\d(?:: |:$|\/\d)).*/g;
const MAX_ROW_CHARS = 4000;

function readText(text) {
  const games = [];
  let game = null, index = null, tags = {};
  for (const written of text.split("\n")) {
    const line = written.replace(/[\t\xa0\u2007\u202f\u3000\f\v\ufeff\x1a]/g, " ").trim();
    if (!line || line.length > MAX_ROW_CHARS) continue;
    const tag = line.match(TAG_LINE), heading = line.match(GAME_LINE);
    const isScore = game && !game.isCutShort && game.scoreLine.test(line);
    if (tag) tags[tag[1].toLowerCase()] = tag[2];
    else if (heading) index = Number(heading[1]);
    else if (/^(;$|;[ [])/.test(line)) continue;
    else if (index !== null || isScore) {
      game = textGame(line, index ?? game.index + 1, tags, game);
      games.push(game);
      index = null;
      tags = {};
    } else if (game && (ROW.test(line) || (game.isCutShort && !/^[;#]/.test(line)))) {
      addRow(game, line);
    }
  }
  return games.some((each) => each.hasScore) ? intoMatches(games) : [];
}

function textGame(scoreLine, index, tags, before) {
  const [, left = "", first, right = "", second] = scoreLine.match(SCORE_LINE) ?? [];
  const names = [left, right].map((name) => name.replace(/, ?\d{3,4}[\d./]*\s*$/, "").trim());
  const pattern = names.map((name) => `${name.replace(/[^\w\s]/g, ".")}[\\d,. ]*: *\\d+ *`).join("");
  // A later game may spell the names otherwise.
  const key = index === before?.index + 1 ? before.match.key : [...names].sort().join();
  return {
    match: { key, names, ...tags },
    index,
    points: Number(first) + Number(second),
    hasScore: first !== undefined,
    scoreLine: new RegExp(`^${pattern}$`),
    dice: "",
    isLastUnplayed: false,
    isCutShort: true,
    hasGap: first === undefined,
    row: 0,
    lastRolls: "",
  };
}

function addRow(game, written) {
  // Some programs repeat a name and a score in the first row's empty cell.
  const line = (game.dice ? written : written.replace(/^1\).*?: ?\d{1,6}(?= |$)/, "1)")).replace(NO_CELLS, "");
  const cells = [...line.matchAll(CELL)];
  const words = line.split(/ +/).join(" ");
  if (cells.some(([, dice]) => dice)) {
    if (words === game.lastRolls && cells[0][2]) return; // A row that is written twice.
    game.lastRolls = words;
  }
  const isRow = ROW.test(line);
  cells.forEach((cell, at) => {
    const [, dice, row, cube, result] = cell;
    const play = line.slice(cell.index + cell[0].length, cells[at + 1]?.index);
    if (row) {
      game.hasGap ||= Number(row) > game.row + 1;
      game.row = Number(row);
    }
    if (result || (isRow && /^drop/i.test(cube))) game.isCutShort = false;
    if (cube && isRow) game.isLastUnplayed = false;
    if (dice && /^[1-6]{2}$/.test(dice) && (isRow || !/^\d\d(?![\d/])/.test(play))) {
      game.dice += rollOf(dice);
      game.isLastUnplayed = !play.includes("/");
      game.isCutShort = true;
      game.hasGap ||= /\S:/.test(play);
    } else if (isRow) game.hasGap ||= /\d\/\d/.test(play);
  });
}
