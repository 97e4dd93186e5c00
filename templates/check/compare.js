// Look for a player's matches in the log, as pipeline/dice_log/compare.py does.
const CLUE_ROLLS = 5, TELLING_ROLLS = 8, TELLING_ROLLS_ON_ANY_DAY = 12;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const rollsIn = (games) => sum(games.map((game) => game.dice.length));
const daysApart = (first, second) => Math.abs(new Date(first) - new Date(second)) / 86400000;
const dayAfter = (day, days) => new Date(Date.parse(day) + days * 86400000).toJSON().slice(0, 10);

function gamesOf(entry) {
  const rolls = entry.split(" ").slice(1).map((roll) => (roll === "/" ? "," : String.fromCharCode(parseInt(roll, 16))));
  return rolls.join("").split(",").filter(Boolean);
}

function compare(matches, log) {
  const wanted = new Set(matches.flatMap((match) => clues(match.games.map((game) => game.dice))));
  const entries = log.entries(), { start, until } = given.log.scope;
  const standing = new Entries(entries.standing, wanted), withdrawn = new Entries(entries.withdrawn, wanted);
  const covers = (day) => !day || ((start ?? day) <= day && day <= (until ?? day));
  return matches.map((match) => {
    const outcome = standing.lookUp(match, match.games);
    if (outcome.status === "missing" && !outcome.hasTwin) {
      const before = withdrawn.lookUp(match, match.games);
      if (["same", "incomplete"].includes(before.status)) return { ...before, status: "withdrawn" };
      const isNewer = match.day && (match.day > log.lastDay || match.day >= dayAfter(given.log.written, -1));
      if (isNewer) return { ...outcome, status: "newer" };
    } else if (outcome.status === "same") {
      if (covers(outcome.loggedDay)) return { ...outcome, inAudit: outcome.part <= partName(given.log.parts) };
      if (outcome.isOtherDay && covers(match.day)) return { ...outcome, status: "moved" };
    }
    return outcome;
  });
}

// Those that share a clue with the player's matches.
class Entries {
  constructor(parts, wanted) {
    Object.assign(this, { parts, claims: new Map(), byClue: new Map() });
    for (const entry of parts.keys()) {
      for (const clue of clues(gamesOf(entry)).filter((each) => wanted.has(each))) {
        if (!this.byClue.has(clue)) this.byClue.set(clue, []);
        this.byClue.get(clue).push(entry);
      }
    }
  }

  lookUp(match, games, used = []) {
    const entries = new Set(clues(games.map((game) => game.dice)).flatMap((clue) => this.byClue.get(clue) ?? []));
    const fits = [...entries].filter((entry) => !used.includes(entry)).sort()
      .map((entry) => fitOf(match.day, games, entry)).filter(Boolean)
      .sort((a, b) => b.isWhole - a.isWhole || b.agreeing - a.agreeing || a.surplus - b.surplus || a.apart - b.apart);
    const fit = fits.find((each) => this.claim(each.entry, match)), rolls = rollsIn(games);
    if (!fit) return { status: "missing", rolls, hasTwin: fits.some((each) => each.isWhole) };
    const theirs = gamesOf(fit.entry), loggedRolls = theirs.join("").length;
    const outcome = {
      status: "same", isOtherDay: fit.apart > 1, rolls, loggedRolls,
      loggedDay: dayOf(fit.entry), part: this.parts.get(fit.entry)[0],
    };
    const at = games.findIndex((game, i) => fit.logged[i] !== null && !isSame(game, fit.logged[i]));
    if (at >= 0) return { ...outcome, ...difference(games[at], fit.logged[at], theirs.at(-1)) };
    // The site may hold the pieces of a match apart.
    const rest = games.filter((game, i) => fit.logged[i] === null && !isSame(game, ""));
    if (!rest.length) return outcome;
    const other = this.lookUp(match, rest, [...used, fit.entry]);
    if (other.status === "missing") return { ...outcome, status: "incomplete", game: rest[0].number, roll: 1 };
    return { ...(other.status === "same" ? outcome : other), rolls, loggedRolls: loggedRolls + other.loggedRolls };
  }

  // Each match that is no copy of another needs an entry of its own.
  claim(entry, match) {
    const claims = this.claims.get(entry) ?? [];
    const within = (first, second) => first.players.every((name) => second.players.includes(name));
    const isCopy = (other) => (within(match, other) || within(other, match))
      && (rollsIn(match.games) >= TELLING_ROLLS || ["day", "time"].every((key) => !match[key] || !other[key] || match[key] === other[key]));
    if (claims.some(isCopy)) return true;
    if (claims.length === this.parts.get(entry).length) return false;
    this.claims.set(entry, [...claims, match]);
    return true;
  }
}

// Stretches of which two records of a match share one, though one is changed or cut short.
function clues(games) {
  const size = CLUE_ROLLS, whole = games.join("");
  const runs = games.flatMap((game) => [0, 1, 2].map((n) => game.slice(n * size, (n + 1) * size)).concat(game.slice(-size)));
  const ends = [whole.slice(0, size), whole.slice(-size), whole.slice(0, -1).slice(0, size)];
  return whole ? [...ends.filter(Boolean), ...runs.filter((run) => run.length === size)] : [""];
}

// Either may lack a last roll that was not played, and the file may stop anywhere.
function isSame(game, logged) {
  if (logged.startsWith(game.dice)) return game.isCutShort || logged.length - game.dice.length <= 1;
  return game.isLastUnplayed && logged === game.dice.slice(0, -1);
}

function sharedStart(first, second) {
  let at = 0;
  while (at < first.length && first[at] === second[at]) at++;
  return at;
}

function agreement(first, second) {
  const shorter = Math.min(first.length, second.length), backwards = (dice) => [...dice].reverse();
  const ends = sharedStart(first, second) + sharedStart(backwards(first), backwards(second));
  const inPlace = [...first].filter((roll, at) => roll === second[at]).length;
  return Math.min(Math.max(ends, 2 * inPlace > shorter ? inPlace : 0), shorter);
}

// Null if the two have no more in common than chance may give.
function fitOf(day, games, entry) {
  const theirs = gamesOf(entry), rolls = rollsIn(games), loggedDay = dayOf(entry);
  const logged = align(games, theirs);
  const agreeing = sum(games.map((game, i) => agreement(game.dice, logged[i] ?? "")));
  const isWhole = games.every((game, i) => logged[i] !== null && isSame(game, logged[i]));
  const apart = day && loggedDay ? daysApart(day, loggedDay) : Number(day !== loggedDay);
  const surplus = Math.abs(theirs.join("").length - rolls);
  let needed = Math.min(TELLING_ROLLS, Math.max(CLUE_ROLLS, rolls - 1));
  if (apart > 1) needed = TELLING_ROLLS_ON_ANY_DAY;
  else if (isWhole && surplus <= 1) needed = 0;
  return agreeing >= needed ? { isWhole, agreeing, surplus, apart, entry, logged } : null;
}

// Pair the games, in order, so that most rolls agree. Either side may lack some.
function align(games, theirs) {
  if (games.length === theirs.length && games.every((game, i) => isSame(game, theirs[i]))) return theirs;
  const best = Array.from({ length: games.length + 1 }, () => Array(theirs.length + 1).fill(0));
  for (let i = games.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      const worth = 1 + 2 * agreement(games[i].dice, theirs[j]) + isSame(games[i], theirs[j]);
      best[i][j] = Math.max(best[i + 1][j + 1] + worth, best[i + 1][j], best[i][j + 1]);
    }
  }
  const logged = games.map(() => null);
  for (let i = 0, j = 0; i < games.length && j < theirs.length;) {
    if (best[i][j] === best[i][j + 1]) j++;
    else if (best[i][j] === best[i + 1][j]) i++;
    else logged[i++] = theirs[j++];
  }
  return logged;
}

function difference(game, logged, lastLogged) {
  const at = sharedStart(game.dice, logged);
  const [inFile, inLog] = [game.dice, logged].map((dice) => dice[at] && [...dice.charCodeAt(at).toString(16)].join("-"));
  const status = !inLog && logged === lastLogged ? "incomplete" : game.hasGap ? "unreadable" : "differs";
  return { status, inFile, inLog, game: game.number, roll: at + 1 };
}
