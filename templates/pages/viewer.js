// The board that steps through a match. Names come from the page as text, and go back as text.

const list = document.getElementById("rolls"), section = document.getElementById("board");
const turns = readTurns(list), indexes = new Map(turns.map((turn, index) => [`#${turn.id}`, index]));
const names = [0, 1].map((seat) => list.querySelector(`.seat-${seat}`).textContent);
const isMoney = !turns[0].length;
const part = (selector) => section.querySelector(selector);
const button = (name) => part(`button[name=${name}]`);
let shown = 0;

// The turns whose size is `enough`, or else the ten largest.
function notable(size, enough) {
  const sizes = turns.map((turn) => size(turn) || 0);
  const least = Math.min(enough, [...sizes].sort((a, b) => b - a)[9] ?? 0);
  return sizes.flatMap((each, index) => each > 0 && each >= least ? [index] : []);
}
const bigRolls = notable((turn) => Math.abs(turn.luck), isMoney ? 0.3 : 5);
const errors = notable((turn) => turn.playError + turn.cubeError, isMoney ? 0.08 : 1);
const targets = {
  back: () => shown > 0 ? shown - 1 : undefined,
  next: () => shown < turns.length - 1 ? shown + 1 : undefined,
  roll: () => bigRolls.find((index) => index > shown),
  error: () => errors.find((index) => index > shown),
};

const say = (key, values) => WORDS[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

function* sentences(turn) {
  const { dice, play, luck, playError, cubeError } = turn;
  const worth = (value) => ({ worth: say(isMoney ? "points" : "share", { size: Math.abs(value).toFixed(isMoney ? 2 : 1) }) });
  if (turn.isEnd) return yield play;
  const deed = { name: `\u2068${names[turn.seat]}\u2069`, roll: dice?.join("-"), play, cube: 2 * turn.cube };
  yield say(play in WORDS ? play : "plays", deed);
  if (luck !== null) yield say(luck > 0 ? "lucky" : luck < 0 ? "unlucky" : "average", worth(luck));
  if (cubeError) yield say(dice ? "missedDouble" : "cubeError", worth(cubeError));
  if (playError) yield say("playError", worth(playError));
  if (turn.isAnalysed && !cubeError && !playError && (!dice || turn.steps.length && !play.includes("illegal"))) yield say("noError");
  if (!turn.board) yield say("noBoard");
}

// The chart has one more value for each game: that before its first turn.
const chart = part("figure svg"), cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
const [chartLeft, chartRight, chartTop, chartBottom] = chart ? readNumbers(part("figure").dataset.frame) : [];
const chartX = (index) => chartLeft + (chartRight - chartLeft) * (index + turns[index].game) / (turns.length + turns.at(-1).game - 1);

function show(index) {
  turns[shown].cell.removeAttribute("aria-current");
  const turn = turns[(shown = index)];
  turn.cell.setAttribute("aria-current", "true");
  part(".told h3").textContent = say(turn.isEnd ? "end" : "turn", turn);
  part(".told p").textContent = [...sentences(turn)].join(" ");
  part(".picture").innerHTML = drawTurn(turn);
  const spoken = names.map((name, seat) => {
    const counts = turn.board?.[seat] ?? [], pips = counts.reduce((sum, count, point) => sum + count * point, 0);
    const standing = [say(isMoney ? "money" : "score", { score: turn.score[seat], length: turn.length })];
    if (turn.crawford && turn.length > 1 && turn.score[seat] === turn.length - 1) standing.push("Crawford");
    if (turn.board) standing.push(say("pips", { pips }));
    part(`.player .seat-${seat} + small`).textContent = standing.join(" · ");
    const places = counts.flatMap((count, point) => count ? [say({ [OFF]: "off", [BAR]: "bar" }[point] ?? "point", { count, point })] : []);
    return `${name}: ${places.reverse().join(", ")}.`;
  });
  part(".picture svg").setAttribute("aria-label", turn.board ? spoken.join(" ") : say("noBoard"));
  const hasId = turn.position.board?.every((counts) => counts[OFF] < 15);
  part(".id").hidden = !hasId;
  part(".id code").textContent = hasId ? positionId(turn.position) : "";
  button("copy").textContent = say("copy");
  for (const [name, target] of Object.entries(targets)) button(name).setAttribute("aria-disabled", target() === undefined);
  if (chart) cursor.setAttribute("d", `M${chartX(index)} ${chartTop}V${chartBottom}`);
}

// A step replaces the address and a jump adds one, so Back undoes jumps. An entry with a state is
// one that was seen, where the browser brings back the scrolling.
const address = () => `#${turns[shown].id}`;
const replaceAddress = () => history.replaceState("seen", "", address());

function jump(index) {
  show(index);
  if (location.hash !== address()) history.pushState("seen", "", address());
}

function followAddress() {
  if (!location.hash) show(0);
  if (!indexes.has(location.hash)) return;
  show(indexes.get(location.hash));
  if (!history.state) {
    section.scrollIntoView();
    replaceAddress();
  }
}

// The first step leaves the page's own address in the history.
function step(name, isHeld) {
  const index = targets[name]();
  if (index === undefined) return;
  if (!indexes.has(location.hash) || name === "roll" || name === "error") return jump(index);
  show(index);
  if (!isHeld) replaceAddress(); // Browsers refuse changes at the rate of a held key.
}

part(".viewer").insertAdjacentHTML("afterbegin", VIEWER);
names.forEach((name, seat) => { part(`.player .seat-${seat} bdi`).textContent = name; });
for (const { cell, id } of turns) {
  const link = Object.assign(document.createElement("a"), { href: `#${id}` });
  link.append(...cell.childNodes);
  cell.append(link);
  cell.removeAttribute("id"); // The address is now the board's.
}
// The games come unfolded, since not every browser unfolds one for a link or for paper.
const games = [...list.querySelectorAll("details")];
for (const game of games) game.open = games.length === 1;
addEventListener("beforeprint", () => {
  const folded = games.filter((game) => !game.open);
  for (const game of folded) game.open = true;
  addEventListener("afterprint", () => folded.forEach((game) => { game.open = false; }), { once: true });
});
section.hidden = false;
section.classList.add("live");
document.querySelector('nav a[href="#board"]').hidden = false;

for (const name of Object.keys(targets)) button(name).addEventListener("click", () => step(name));
button("copy").addEventListener("click", () => {
  getSelection().selectAllChildren(part(".id code"));
  // The newer clipboard is closed to a site that is served over plain HTTP.
  if (document.execCommand("copy")) button("copy").textContent = say("copied");
});

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
const KEYS = { ArrowLeft: "back", ArrowRight: "next" };
addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || !isPlain(event)) return;
  event.preventDefault();
  step(KEYS[event.key], event.repeat);
});
addEventListener("keyup", (event) => {
  if (event.key in KEYS && indexes.has(location.hash) && location.hash !== address()) replaceAddress();
});
addEventListener("click", (event) => {
  const index = indexes.get(event.target.closest("a")?.getAttribute("href"));
  if (index === undefined || !isPlain(event)) return;
  event.preventDefault();
  jump(index);
  section.scrollIntoView();
  button("next").focus({ preventScroll: true });
});
addEventListener("hashchange", followAddress);

if (chart) {
  cursor.classList.add("cursor");
  chart.querySelector("path:last-of-type").after(cursor);
  const pointedAt = (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
    return turns.reduce((best, _, index) => Math.abs(chartX(index) - x) < Math.abs(chartX(best) - x) ? index : best, 0);
  };
  for (const mark of chart.querySelectorAll("a")) {
    mark.setAttribute("href", document.querySelector(`${mark.getAttribute("href")} a`).getAttribute("href"));
  }
  let isDragging = false;
  chart.addEventListener("pointerdown", (event) => {
    isDragging = event.button === 0 && !event.target.closest("a");
    if (isDragging) chart.setPointerCapture(event.pointerId);
  });
  chart.addEventListener("pointermove", (event) => isDragging && show(pointedAt(event)));
  chart.addEventListener("pointerup", (event) => {
    if (isDragging) jump(pointedAt(event));
    isDragging = false;
  });
  chart.addEventListener("pointercancel", () => { // The finger was scrolling the page.
    isDragging = false;
    show(indexes.get(location.hash) ?? 0);
  });
}

show(0);
followAddress();
