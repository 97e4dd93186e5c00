// From the files that a player chooses to the answer on the page.
const PARTS_UNASKED = 12; // More than that may cost a phone's owner money, so the page asks first.
const result = document.getElementById("result");
const isOnDisk = location.protocol === "file:";
let chosenFiles = [], readLog = isOnDisk ? null : fetchFromSite, openLog = null, latestCheck = 0;

async function checkFiles(searchesAll = isOnDisk) {
  const check = ++latestCheck;
  const show = (...children) => check === latestCheck && result.replaceChildren(...children);
  if (!chosenFiles.length) return show();
  if (!readLog) return show(element("p", "answer", "Now choose the log’s folder."));
  show(element("p", "note", "Checking…"));
  try {
    const rows = (await Promise.all((await matchFiles(chosenFiles)).map(readRows))).flat();
    const read = rows.filter((row) => row.match);
    const log = (openLog ??= await Log.open(readLog));
    const outcomes = await search(read.map((row) => row.match), log, searchesAll);
    read.forEach((row, at) => Object.assign(row, outcomes[at]));
    show(...answer(rows, log));
  } catch (error) {
    openLog = null;
    const cause = error instanceof LogError ? error.message : `this page failed (${error})`;
    const advice = "Reload the page and try again. If it stays so, tell the site.";
    show(element("p", "answer problem", `Nothing could be checked: ${cause}.`), element("p", "", advice));
  }
}

async function readRows(file) {
  try {
    const matches = await readMatches(file);
    return matches.map((match, at) => ({ match, name: matches[1] ? `${file.name}, match ${at + 1}` : file.name }));
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return [{ name: file.name, status: "unreadable", cause: error.message }];
  }
}

// First where each match belongs, then where a time zone or a missing date would put it, then all
// of those days, then the rest.
async function search(matches, log, searchesAll) {
  const near = ({ day }) => ["-", ...(day ? [day, dayAfter(day, -1), dayAfter(day, 1)] : [])];
  const entryOn = (day, { games }) =>
    [day, ...[...(games[0]?.dice ?? "").slice(0, 2)].map((roll) => roll.charCodeAt(0).toString(16))].join(" ");
  const steps = [
    (open) => log.partsWith(open.map((match) => entryOn(match.day ?? "-", match))),
    (open) => log.partsWith(open.flatMap((match) => near(match).map((day) => entryOn(day, match)))),
    (open) => log.partsWith(open.flatMap(near)),
    () => (searchesAll || log.unread.length <= PARTS_UNASKED ? log.unread : []),
  ];
  let outcomes = [];
  for (const partsFor of steps) {
    const open = matches.filter((_, at) => outcomes[at]?.status !== "same");
    if (!open.length) break;
    await log.load(partsFor(open));
    outcomes = compare(matches, log);
  }
  return outcomes;
}

function answer(rows, log) {
  const read = rows.filter((row) => row.match), are = (count) => (count === 1 ? "is" : "are");
  const inAudit = read.filter((row) => row.inAudit).length;
  const outside = read.filter((row) => row.status === "same").length - inAudit;
  const isUnsought = (row) => row.status === "missing" && log.unread.length > 0;
  const isWrong = (row) => ["differs", "missing", "withdrawn", "moved"].includes(row.status) && !isUnsought(row);
  const tone = inAudit === rows.length ? "consistent" : rows.some(isWrong) ? "problem" : "review";
  const headline = phrase(read.length ? "in audit" : "none read", {
    count: number(inAudit), matches: counted(read.length, "match"), are: are(inAudit),
  });
  const shown = [element("p", `answer ${tone}`, headline)];
  const add = (text) => shown.push(element("p", "", text));
  if (outside) add(phrase("in log", { count: number(outside), are: are(outside) }));
  if (read.length < rows.length) add(phrase("not read", { files: counted(rows.length - read.length, "file") }));
  const list = (some) => element("ul", "", ...some.map((row) => {
    const unsought = row.match?.day ? "Not in the log under its day." : "Not found yet: the file has no date.";
    return element("li", row.status, element("bdi", "", row.name), isUnsought(row) ? unsought : about(row, log.lastDay));
  }));
  const isPlain = (row) => row.inAudit && !row.isOtherDay && row.loggedRolls <= row.rolls + 1;
  shown.push(list(rows.filter((row) => !isPlain(row)).sort((a, b) => isWrong(b) - isWrong(a))));
  if (rows.some(isUnsought)) {
    const button = element("button", "", `Search the log’s other ${counted(log.unread.length, "part")}`);
    button.addEventListener("click", () => checkFiles(true));
    shown.push(button, element("p", "note", `That is a download of up to ${number(Math.ceil((log.unread.length * given.log.partBytes) / 1e6))} MB.`));
  }
  if (rows.some(isPlain)) {
    shown.push(element("details", "", element("summary", "", "The matches that agree"), list(rows.filter(isPlain))));
  }
  return shown;
}

function about(row, lastDay) {
  let keys = [row.status];
  if (row.status === "same") {
    keys = ["same", !row.inAudit && "outside", row.isOtherDay && "other day", row.loggedRolls > row.rolls && "longer"];
  } else if (row.status === "missing") {
    keys = [row.hasTwin ? "twin" : row.rolls < given.shortRolls ? "short" : "missing"];
  } else if (row.status === "unreadable" && !row.cause) keys = ["gap"];
  const values = {
    ...row,
    rolls: counted(row.rolls ?? 0, "roll"),
    more: counted(row.loggedRolls - row.rolls, "roll"),
    logged_day: row.loggedDay && longDate(row.loggedDay),
    last_day: lastDay === "-" ? "" : phrase("last day", { day: longDate(lastDay) }),
    written: longDate(given.log.written),
    in_file: row.inFile ?? phrase("no roll"),
    in_log: row.inLog ?? phrase("no roll"),
  };
  return keys.filter(Boolean).map((key) => phrase(key, values)).join(" ");
}

function choose(files) {
  chosenFiles = [...files];
  checkFiles();
}

document.getElementById("own").hidden = false;
document.getElementById("from-disk").hidden = !isOnDisk;
document.getElementById("files").addEventListener("change", (event) => choose(event.target.files));
document.getElementById("folder").addEventListener("change", (event) => {
  readLog = readFromFolder([...event.target.files]);
  openLog = null;
  checkFiles();
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (event.target.id === "folder") return;
  event.preventDefault();
  choose(event.dataTransfer.files);
});
