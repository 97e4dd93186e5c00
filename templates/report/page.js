// The page is complete without this: it adds search and sorting, and unfolds for links and paper.
(() => {
  const [table, tools, search, count, more, results] = [
    "table", "tools", "search", "count", "more", "found",
  ].map((part) => document.getElementById(`player-${part}`));
  const MOST_FOUND = 8;
  // Letters that Unicode does not split into a plain one and an accent.
  const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
  const plain = (text) => text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\s@]/g, "").replace(/[øłđðıßæœþς]/g, (letter) => PLAIN[letter]);
  const entry = (row) => {
    const name = row.querySelector("bdi").textContent;
    return { row, name, folded: plain(name) };
  };
  const rows = [...(table?.tBodies[0].rows ?? [])].map(entry);
  const everyone = rows.concat([...document.querySelectorAll("#other-players li")].map(entry));
  const headings = [...(table?.tHead.rows[0].cells ?? [])];
  let limit = rows.length > 30 ? 20 : Infinity;

  function matching(players, typed) {
    const wanted = plain(typed);
    if (!wanted) return players.filter(({ name }) => name.includes(typed));
    const rank = ({ name, folded }) => [
      name === typed, name === typed.replace(/^@/, ""), folded === wanted, folded.startsWith(wanted), true,
    ].indexOf(true);
    return players.filter(({ folded }) => folded.includes(wanted)).sort((a, b) => rank(a) - rank(b));
  }

  function result({ row }) {
    const [item, link, about] = ["li", "a", "small"].map((tag) => document.createElement(tag));
    link.setAttribute("href", row.querySelector("a")?.getAttribute("href") ?? `#${row.id}`);
    link.append(row.querySelector("bdi").cloneNode(true));
    if (row.cells) {
      const matches = row.cells[1].firstChild.textContent.trim();
      const luck = row.querySelector(".wide[data-key]")?.textContent;
      about.append(`${matches} ${matches === "1" ? "match" : "matches"}. ${luck ? `Luck: ${luck}` : ""} `);
      about.append(row.querySelector(".badge")?.cloneNode(true) ?? "");
    } else {
      about.append(...row.querySelector("small").cloneNode(true).childNodes);
    }
    item.append(link, about);
    return item;
  }

  function showTable(typed) {
    const shown = matching(rows, typed);
    for (const { row } of rows) row.hidden = true;
    shown.forEach(({ row }, place) => {
      row.hidden = false;
      row.classList.toggle("beyond", !typed && place >= limit);
    });
    table.tBodies[0].append(...shown.map(({ row }) => row));
    table.deleteCaption();
    if (typed) {
      table.createCaption().textContent = `Filtered by “${typed}”: ${shown.length} of ${rows.length} players`;
    }
    more.hidden = Boolean(typed) || shown.length <= limit;
  }

  function show() {
    const typed = search.value.trim();
    const found = typed ? matching(everyone, typed) : [];
    count.textContent = typed && `${found.length.toLocaleString("en")} found`;
    if (typed && !found.length) {
      count.textContent = "No such name here. Try a part of it; new players appear in the next report.";
    }
    if (found.length > MOST_FOUND) count.textContent += "; type more to narrow it down";
    results.replaceChildren(...found.slice(0, MOST_FOUND).map(result));
    results.hidden = !found.length;
    if (table) showTable(typed);
  }

  function sortBy(column) {
    const heading = headings[column];
    const order = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
    for (const each of rows) {
      const cell = each.row.cells[column];
      const text = cell.dataset.key ?? cell.textContent;
      each.key = parseFloat(text.replace("−", "-").replaceAll(",", ""));
    }
    const names = new Intl.Collator(undefined, { numeric: true });
    // An unknown value goes last in either order.
    const byNumber = (a, b) => isNaN(a.key) - isNaN(b.key) || order * (a.key - b.key) || 0;
    rows.sort(column ? byNumber : (a, b) => order * names.compare(a.folded, b.folded));
    show();
  }

  function openTarget(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    if (target.hidden && table?.contains(target)) {
      search.value = "";
      show();
    }
    for (let at = target.querySelector(":scope > .whole") ?? target; at; at = at.parentElement) {
      if (at.tagName === "DETAILS") at.open = true;
    }
    target.scrollIntoView();
  }

  if (tools) {
    headings.forEach((heading, column) => {
      const button = document.createElement("button");
      button.type = "button";
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => sortBy(column));
    });
    search.addEventListener("input", show);
    search.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) results.querySelector("a")?.click();
    });
    more?.addEventListener("click", () => {
      limit = Infinity;
      show();
    });
    // Going back restores what was typed, without an input event.
    addEventListener("pageshow", () => search.value && setTimeout(show));
    tools.hidden = false;
    show();
  }

  addEventListener("hashchange", () => openTarget(location.hash));
  // A link to the present address changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) openTarget(location.hash);
  });
  openTarget(location.hash);

  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });
})();
