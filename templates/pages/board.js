// A turn as SVG, in the shapes of pipeline/render/board.py. Nothing but numbers goes into it.

const stroke = (d, colour, width) => `<path d="${d}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;

function drawCheckers(counts, side) {
  const { places, checker, colours, ink } = GEOMETRY;
  let dots = "", slabs = "", labels = "";
  counts.forEach((count, point) => {
    const [x, y, way, room] = places[side][point];
    for (let at = 0; at < Math.min(count, room); at += 1) {
      if (point === OFF) slabs += `M${x - 8} ${y + way * at}h16`;
      else dots += `M${x} ${y + way * at}h0`;
    }
    if (count > room) labels += `<text x="${x}" y="${y + way * (room - 1) + 4}" fill="${side ? ink : "#fff"}">${count}</text>`;
    if (count && point === OFF) labels += `<text x="${x}" y="${y + way * (count + 1) + 3}">${count}</text>`;
  });
  const outlined = (d, width) => (side ? stroke(d, ink, width) : "") + stroke(d, colours[side], width - 1 - side);
  return `<g class="${side ? "white" : "blue"}">${outlined(dots, checker)}${outlined(slabs, 6)}${labels}</g>`;
}

// A cube that is on offer lies, turned, on the side of the player who must answer.
function drawCube({ cube, owner, crawford, length, play, seat, isEnd }, offered) {
  if (cube === 1 && !offered && (crawford || length === 1)) return "";
  const answering = play === "doubles" && !isEnd ? 1 - seat : seat, value = offered || cube;
  const [x, y] = offered ? [GEOMETRY.diceX[answering], GEOMETRY.middle] : [16, GEOMETRY.cubeY.at(owner)];
  return `<g class="cube"><rect x="${x - 14}" y="${y - 14}" width="28" height="28" rx="2" fill="#fff" stroke="${GEOMETRY.ink}"/>`
    + `<text x="${x}" y="${y + 5}" font-size="${value < 100 ? 14 : 10}">${value}</text></g>`;
}

function drawDice({ dice, seat }) {
  const { diceX, middle, spots, colours, ink } = GEOMETRY;
  const centres = [diceX[seat] - 16, diceX[seat] + 16];
  const faces = centres.map((x) => `M${x - 12} ${middle - 12}h24v24h-24z`);
  const dots = centres.flatMap((x, at) => spots[dice[at]].map(([across, down]) => `M${x + 6 * across} ${middle + 6 * down}h0`));
  return `<g class="dice"><path d="${faces.join("")}" fill="${colours[seat]}" stroke="${ink}"/>${stroke(dots.join(""), seat ? ink : "#fff", 4.6)}</g>`;
}

function drawArrows({ board, seat, steps }) {
  const counts = [...board[seat]];
  const top = (point) => {
    const [x, y, way, room] = GEOMETRY.places[seat][point];
    return [x, y + way * (Math.min(Math.max(counts[point], 1), room) - 1)];
  };
  const arrows = steps.map(([from, to]) => {
    const [x, y] = top(from);
    counts[from] -= 1;
    counts[to] += 1;
    const [toX, toY] = top(to), back = Math.atan2(y - toY, x - toX);
    const [left, right] = [back - 0.5, back + 0.5].map((angle) => `${toX + 10 * Math.cos(angle)} ${toY + 10 * Math.sin(angle)}`);
    return `M${x} ${y} ${toX} ${toY} ${left}M${toX} ${toY} ${right}`;
  });
  return `<g class="play">${stroke(arrows.join(""), GEOMETRY.arrow, 3)}</g>`;
}

function drawTurn(turn) {
  const { size: [width, height], numbersY } = GEOMETRY, { board, seat, dice } = turn;
  const offered = dice || turn.isEnd ? 0 : 2 * turn.cube;
  const pieces = board ? board.map(drawCheckers).join("") + drawArrows(turn) : "";
  // The names and scores stand outside it, so its captions' room is cut off.
  return `<svg viewBox="0 18 ${width} ${height - 36}" class="prop-board" role="img"><use href="#felt"/>`
    + `<use href="#near" y="${numbersY[seat]}"/><use href="#far" y="${numbersY[1 - seat]}"/>`
    + `${drawCube(turn, offered)}${dice ? drawDice(turn) : ""}${pieces}</svg>`;
}
