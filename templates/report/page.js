// The page is complete without this: it adds sorting and search, and unfolds all for printing.
(() => {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });

  const [table, tools, search, count, more] = ["table", "tools", "search", "count", "more"].map(
    (part) => document.getElementById(`player-${part}`),
  );
  if (!table || !tools || !more) return;
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const rows = [...body.rows].map((row) => ({ row, name: plain(row.cells[0].textContent) }));
  let limit = rows.length > 30 ? 20 : Infinity;

  function show() {
    const wanted = plain(search.value.trim());
    let found = 0;
    for (const { row, name } of rows) {
      row.hidden = !name.includes(wanted);
      row.classList.toggle("beyond", !row.hidden && ++found > limit && !wanted);
    }
    count.textContent = wanted ? `${found} of ${rows.length} found` : "";
    more.hidden = Boolean(wanted) || found <= limit;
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
    rows.sort(column ? byNumber : (a, b) => order * names.compare(a.name, b.name));
    body.append(...rows.map(({ row }) => row));
    show();
  }

  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(column));
  });
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit = Infinity;
    show();
  });
  tools.hidden = false;
  show();
})();

const openTarget = () => {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.tagName === "DETAILS") target.open = true;
};
addEventListener("hashchange", openTarget);
openTarget();
