// Whether fair dice give a player's own count of doubles. The chances are exact, and two-sided by
// doubling the smaller tail.
const MAX_TALLY = 1_000_000;
const UNUSUAL = 0.01, HARDLY_EVER = 0.000001;

// Of a count from `least` to `most`, where ratio(k) is the chance of k + 1 over that of k.
function twoSided(count, least, most, ratio) {
  const logs = [0];
  for (let k = least; k < most; k++) logs.push(logs.at(-1) + Math.log(ratio(k)));
  const top = logs.reduce((a, b) => Math.max(a, b));
  const mass = (some) => some.reduce((total, log) => total + Math.exp(log - top), 0);
  const tail = Math.min(mass(logs.slice(0, count - least + 1)), mass(logs.slice(count - least)));
  return Math.min(1, (2 * tail) / mass(logs));
}

const chanceOfCount = ({ doubles, rolls }) => twoSided(doubles, 0, rolls, (k) => (rolls - k) / (k + 1) / 5);

// Fisher's test: how the doubles of both are shared out between them.
function chanceOfGap(mine, theirs) {
  const both = mine.doubles + theirs.doubles;
  const ratio = (k) => ((mine.rolls - k) * (both - k)) / ((k + 1) * (theirs.rolls - both + k + 1));
  return twoSided(mine.doubles, Math.max(0, both - theirs.rolls), Math.min(both, mine.rolls), ratio);
}

function howOften(chance) {
  if (chance > 0.5) return "in most tallies";
  if (chance < HARDLY_EVER) return "in fewer than 1 tally in a million";
  return `in about 1 tally in ${number(Math.round(Number((1 / chance).toPrecision(2))))}`;
}

// Null if both fields are empty. Thousands may be set off in any way.
function readTally(side, whose) {
  const written = ["doubles", "rolls"].map((name) => document.getElementById(`${side}-${name}`).value.trim());
  if (!written.join("")) return null;
  if (!written.every((text) => /^(\d+|\d{1,3}([,.'’\s]\d{3})+)$/.test(text))) {
    throw new RangeError(`Give ${whose} doubles and ${whose} rolls as whole numbers, such as 901 and 5,600.`);
  }
  const [doubles, rolls] = written.map((text) => Number(text.replace(/\D/g, "")));
  if (!rolls || rolls > MAX_TALLY) throw new RangeError(`Give from 1 to ${number(MAX_TALLY)} rolls.`);
  if (doubles > rolls) throw new RangeError("There cannot be more doubles than rolls.");
  return { doubles, rolls, whose };
}

function tallyAnswer(sides) {
  const looks = sides.map((side) => ({
    what: `a count as far from a sixth as ${side.whose}s`, chance: chanceOfCount(side),
  }));
  if (sides.length === 2) looks.push({ what: "a gap that large between two players", chance: chanceOfGap(...sides) });
  const oddest = looks.reduce((a, b) => (b.chance < a.chance ? b : a));
  // Any of the looks would have been reported, so the verdict allows for all of them.
  const chance = oddest.chance * looks.length;
  const [tone, verdict, advice] = chance >= UNUSUAL
    ? ["consistent", "Fair dice do that", "That does not prove them fair: a tally shows only a large bias."]
    : chance >= HARDLY_EVER
      ? ["review", "Fair dice seldom do that", "Among many players who count, someone gets this. If a fresh tally is as odd, tell the site."]
      : ["problem", "Fair dice hardly ever do that", "Check your count against your match files, and show them to the site."];
  const rates = sides.map(({ doubles, rolls, whose }) =>
    `${whose === "your" ? "You" : "They"} had ${counted(doubles, "double")} (${((100 * doubles) / rolls).toFixed(1)}%), where about ${number(Math.round(rolls / 6))} are due.`);
  return [
    element("p", `answer ${tone}`, `${verdict}: ${oddest.what} comes ${howOften(oddest.chance)}.`),
    element("p", "", [...rates, advice].join(" ")),
  ];
}

document.getElementById("tally").hidden = false;
document.querySelector("#tally form").addEventListener("submit", (event) => {
  event.preventDefault();
  const shown = document.getElementById("tally-result");
  try {
    const sides = [readTally("my", "your"), readTally("their", "their")].filter(Boolean);
    if (!sides.length) throw new RangeError("Give your doubles and your rolls. Theirs may stay empty.");
    shown.replaceChildren(...tallyAnswer(sides));
  } catch (error) {
    shown.replaceChildren(element("p", "answer", error.message));
  }
});
