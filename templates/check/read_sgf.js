// The dice of SGF, as Backgammon Hub and GNU Backgammon write it.
function readSgf(text) {
  const games = sgfTrees(text).filter(([[, root]]) => root.GM?.trim() === "6" || root.MI);
  return intoMatches(games.map(sgfGame));
}

// Each tree as its properties in order, each with its node.
function sgfTrees(text) {
  const trees = [];
  let tree = null, node = {};
  for (const [, mark, name, values] of text.matchAll(/([();])|(?<![A-Za-z])([A-Za-z]+)\s*((?:\[[^\]\\]*(?:\\[^][^\]\\]*)*\]\s*)+)/g)) {
    if (mark === "(" && tree?.length) throw new FileError("a game is cut off, or has variations");
    if (mark === "(") tree = [];
    else if (mark === ";") node = {};
    else if (mark === ")") {
      if (tree?.length) trees.push(tree);
      tree = null;
    } else if (tree) {
      node[name] = values.trimEnd().slice(1, -1);
      tree.push([name, node, node[name]]);
    }
  }
  // What a cut leaves of the last game is still the player's record of it.
  return tree?.length ? [...trees, tree] : trees;
}

function sgfGame(tree) {
  const root = tree[0][1];
  const fact = (key) => Number(root.MI?.match(new RegExp(`(?:^|\\[)\\s*${key}:\\s*(\\d+)`, "i"))?.[1] ?? 0);
  const turns = [];
  let onRoll = null, hasGap = false;
  for (const [name, node, written] of tree) {
    const value = written.split("]")[0].trim();
    if (name === "PL") onRoll = value.toUpperCase();
    const isSet = name === "DI" && !/^0*$/.test(value);
    if (name !== "W" && name !== "B" && !isSet) continue;
    const [, dice, play] = value.match(/^([1-6]{2})(?!\d)(.*)/s) ?? [];
    const seat = isSet ? node.PL?.trim().toUpperCase() ?? onRoll : name, last = turns.at(-1);
    if (dice && seat) {
      const turn = { seat, roll: rollOf(dice), isSet, isPlayed: play !== "" };
      const isAgain = last?.seat === seat && last.roll === turn.roll;
      if (isAgain && isSet && node[seat]) continue;
      if (isAgain && last.isSet) turns.pop();
      turns.push(turn);
    } else if (/^((re)?double|beaver|raccoon)$/i.test(value)) turns.push({ seat, roll: "" });
    else hasGap ||= isSet || /^\d/.test(value);
  }
  // GNU Backgammon's import of some text files writes the last roll twice.
  const [before, last] = turns.slice(-2);
  if (last?.roll && !last.isPlayed && last.seat === before.seat && last.roll === before.roll) turns.pop();
  const names = [root.PW ?? "", root.PB ?? ""];
  return {
    match: { key: names.join("") ? `${fact("length")} ${names}` : null, names, date: root.DT },
    index: fact("game"),
    points: fact("ws") + fact("bs"),
    dice: turns.map((turn) => turn.roll).join(""),
    isLastUnplayed: Boolean(turns.at(-1)?.roll) && !turns.at(-1).isPlayed,
    isCutShort: !tree.some(([name, , value]) => (name === "RE" ? /^\s*[WB]\+\d/ : /^drop$/).test(value)),
    hasGap,
  };
}
