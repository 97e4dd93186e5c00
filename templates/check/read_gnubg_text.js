// The dice of GNU Backgammon's text export, in English.
const GNUBG_HEADING = /^\s*The score \(after (\d+) games?\) is: (.*) (\d+), (.*?) (\d+)(?: \(match to .*)? *$/m;

function readGnubgText(text) {
  const games = text.split(/^(?=\ufeff?The score \(after )/m).filter((each) => GNUBG_HEADING.test(each));
  return intoMatches(games.map(gnubgGame));
}

function gnubgGame(text) {
  const [, index, left, first, right, second] = text.match(GNUBG_HEADING);
  const turns = text.split(/^Game statistics/m)[0].split(/^Move number /m).slice(1).map((block) => {
    const [, number, name, dice] = block.match(/^(\d+):(?:(.*)to play ([1-6]{2}) *$)?/m) ?? [];
    return { number: Number(number), name, roll: dice ? rollOf(dice) : "", isPlayed: /^\* .*moves .*\//m.test(block) };
  });
  const hasGap = turns.some((turn, at) => turn.number !== at + 1);
  // Its import of some text files writes the last roll twice.
  const [before, last] = turns.slice(-2);
  if (last?.roll && !last.isPlayed && last.name === before.name && last.roll === before.roll) turns.pop();
  return {
    match: { key: `${left} ${right}`, names: [left, right], date: text.match(/^Date: (.*)/m)?.[1] },
    index: Number(index),
    points: Number(first) + Number(second),
    dice: turns.map((turn) => turn.roll).join(""),
    isLastUnplayed: Boolean(turns.at(-1)?.roll) && !turns.at(-1).isPlayed,
    isCutShort: !/ wins \d+ point/.test(text),
    hasGap,
  };
}

// It writes a file for each game: match.txt, match_002.txt and so on.
async function joinGnubgFiles(files) {
  const others = [], families = new Map();
  for (const file of files) {
    const start = await file.slice(0, 40).text().catch(() => "");
    const name = file.name.replace(/_\d{3}(?=(\.[^./]*)?$)/, "");
    if (start.includes("The score (after ")) families.set(name, [...(families.get(name) ?? []), file]);
    else others.push(file);
  }
  const inOrder = (parts) => parts.sort((a, b) => (a.name < b.name ? -1 : 1));
  const joined = [...families.values()].map(inOrder).map((parts) => new File(parts.flatMap((part) => [part, "\n"]), parts[0].name));
  return [...others, ...joined];
}
