// A match's turns, played through from its list of rolls: see pipeline/render/score_sheet.py.
// A board is each seat's counts from its own end: 0 is borne off, and 25 the bar.

const OFF = 0, BAR = 25;
const readBoard = (hex) => hex ? [0, 26].map((at) => Array.from(hex.slice(at, at + 26), (digit) => parseInt(digit, 16))) : null;
const readNumbers = (text) => text.split(" ").map(Number);
const readFigure = (text) => text ? Number(text.replace("−", "-")) : null;

// From "bar/22*/20 6/off(2)". Anything else, such as "no move", has no steps.
function readSteps(play) {
  return [...play.matchAll(/([\w*]+(?:\/[\w*]+)+)(?:\((\d)\))?/g)].flatMap(([, path, times]) => {
    const points = path.replaceAll("*", "").split("/").map((name) => ({ bar: BAR, off: OFF })[name] ?? Number(name));
    return Array(Number(times ?? 1)).fill(points.slice(1).map((to, at) => [points[at], to])).flat();
  });
}

function played(board, seat, steps) {
  const after = board.map((counts) => [...counts]), own = after[seat], other = after[1 - seat];
  for (const [from, to] of steps) {
    own[from] -= 1;
    own[to] += 1;
    if (to !== OFF && other[BAR - to] === 1) {
      other[BAR - to] = 0;
      other[BAR] += 1;
    }
  }
  return after;
}

// Each game's turns and then its end, with the state before each.
function readTurns(list) {
  const rules = { length: Number(list.dataset.length), jacoby: "jacoby" in list.dataset };
  return [...list.querySelectorAll("details")].flatMap((details, index) => {
    const game = {
      ...rules, game: index + 1, score: readNumbers(details.dataset.score),
      crawford: "crawford" in details.dataset, isAnalysed: "analysed" in details.dataset,
    };
    let board = readBoard(START), cube = 1, owner = -1, last = null;
    return [...details.querySelectorAll("td[id]")].map((cell, at) => {
      if ("board" in cell.dataset) board = readBoard(cell.dataset.board);
      if ("cube" in cell.dataset) [cube, owner] = readNumbers(cell.dataset.cube);
      const isEnd = "seat" in cell.dataset, seat = isEnd ? Number(cell.dataset.seat) : Number(cell.cellIndex > 1);
      const [, high, low, play] = cell.textContent.trim().match(isEnd ? /()()(.*)/s : /(?:(\d)-(\d): )?(.*)/s);
      const turn = { ...game, cell, id: cell.id, number: at + 1, isEnd, seat, play, board, cube, owner };
      turn.dice = high ? [Number(high), Number(low)] : null;
      turn.steps = high && board ? readSteps(play) : [];
      // The answer to a double is given in the doubler's position.
      turn.position = !high && !isEnd && last?.play === "doubles" ? last.position : turn;
      if (!isEnd) {
        const luck = cell.nextElementSibling, errors = luck.nextElementSibling;
        const [first, second] = errors.textContent.split("cube").map((text) => readFigure(text.trim()) ?? 0);
        Object.assign(turn, { luck: readFigure(luck.textContent), playError: high ? first : 0, cubeError: high ? second ?? 0 : first });
      }
      board &&= played(board, seat, turn.steps);
      return (last = turn);
    });
  });
}

// GNU Backgammon's "position ID:match ID", as in parsers/rules/ids.py.
function positionId({ board, seat, dice, cube, owner, crawford, length, score, jacoby }) {
  const encode = (bits, size) => btoa(String.fromCharCode(
    ...bits.padEnd(8 * size, "0").match(/.{8}/g).map((byte) => parseInt([...byte].reverse().join(""), 2)),
  )).replaceAll("=", "");
  const checkers = [1 - seat, seat].flatMap((side) => board[side].slice(1)).map((count) => `${"1".repeat(count)}0`);
  const fields = [
    [Math.log2(cube), 4], [owner < 0 ? 3 : owner, 2], [seat, 1], [crawford, 1], [1, 3], [seat, 1], [0, 3],
    [dice?.[0] ?? 0, 3], [dice?.[1] ?? 0, 3], [length, 15], [score[0], 15], [score[1], 15], [!jacoby, 1],
  ].map(([value, width]) => [...Math.min(value, 2 ** width - 1).toString(2).padStart(width, "0")].reverse().join(""));
  return `${encode(checkers.join(""), 10)}:${encode(fields.join(""), 9)}`;
}
