// The page is complete without this: it adds search and sorting, and unfolds for links and paper.
(() => {
  const [table, tools, search, count, more, results] = [
    "table", "tools", "search", "count", "more", "found",
  ].map((part) => document.getElementById(`player-${part}`));
  const MOST_FOUND = 8;
  // Letters that Unicode does not split into a plain one and an accent.
  const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
  // Marks stay, since in many scripts they are the vowels, but for the accents of European ones.
  const plain = (text) => text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036fʻʼ]|[^\p{L}\p{M}\p{N}]/gu, "").replace(/[øłđðıßæœþς]/g, (letter) => PLAIN[letter]);
  const entry = (row) => {
    const names = [...row.querySelectorAll("bdi")].map((each) => each.textContent);
    return { row, names, folded: names.map(plain) };
  };
  const rows = [...(table?.tBodies[0].rows ?? [])].map(entry);
  const everyone = rows.concat([...document.querySelectorAll("#other-players li")].map(entry));
  const headings = [...(table?.tHead.rows[0].cells ?? [])];
  let limit = rows.length > 30 ? 20 : Infinity;
  // The question of the funnel from which "Find your own" led here.
  let about;

  function matching(players, typed) {
    const wanted = plain(typed);
    if (!wanted) return players.filter(({ names }) => names.some((name) => name.includes(typed)));
    const rank = ({ names, folded }) => [
      names.includes(typed),
      names.includes(typed.replace(/^@/, "")),
      folded.includes(wanted),
      folded.some((name) => name.startsWith(wanted)),
      true,
    ].indexOf(true);
    return players
      .filter(({ folded }) => folded.some((name) => name.includes(wanted)))
      .sort((a, b) => rank(a) - rank(b));
  }

  function result({ row }) {
    const [item, link, summary] = ["li", "a", "small"].map((tag) => document.createElement(tag));
    const copies = (selector) => [...row.querySelectorAll(selector)].flatMap((each) => [each.cloneNode(true), " "]);
    const inside = (selector) => row.querySelector(selector).cloneNode(true).childNodes;
    const page = row.querySelector("a")?.getAttribute("href");
    link.setAttribute("href", page ? page + (about ? "#dice" : "") : `#${row.id}`);
    link.append(...copies("bdi:not(.aliases bdi), .aliases").slice(0, -1));
    if (row.cells) {
      const matches = row.cells[1].firstChild.textContent.trim();
      summary.append(`${matches} ${matches === "1" ? "match" : "matches"}. Dice test: `, ...inside(".test"), ". ");
      summary.append(...copies(".wide > span"));
    } else {
      summary.append(...inside(".about"));
    }
    const asked = summary.querySelector(`[data-about="${about}"]`);
    asked?.classList.add("asked");
    item.append(link, asked ?? "", summary);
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

  function remember() {
    history.replaceState({ typed: search.value, about }, "");
  }

  function recall() {
    if (history.state) ({ typed: search.value, about } = history.state);
    show();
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
    rows.sort(column ? byNumber : (a, b) => order * names.compare(a.folded[0], b.folded[0]));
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
    // Browsers differ in whether Back restores what was typed, so the history keeps it.
    results.addEventListener("click", remember);
    search.addEventListener("change", remember);
    for (const link of document.querySelectorAll('.funnel a[href="#players"]')) {
      link.addEventListener("click", () => {
        about = link.closest(".funnel").id.replace("funnel-", "");
        show();
        setTimeout(() => search.focus({ preventScroll: true }));
      });
    }
    search.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) results.querySelector("a")?.click();
    });
    more?.addEventListener("click", () => {
      limit = Infinity;
      show();
    });
    addEventListener("pageshow", recall);
    addEventListener("popstate", recall);
    tools.hidden = false;
    recall();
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
