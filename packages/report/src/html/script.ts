/** The rows that a list shows at first. */
export const PAGE = 100;

/**
 * The page's only script: it sorts and filters each list, and keeps at most a page of rows in the document,
 * which is what keeps 10,000 findings quick. It is text because the Content-Security-Policy names it by hash,
 * and a bundler must not change a byte of it.
 */
export const SCRIPT = `
document.documentElement.className = "scripted";
addEventListener("DOMContentLoaded", () => {
  const PAGE = ${PAGE};
  const SIGNS = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
  const collator = new Intl.Collator("en", { numeric: true });
  const textOf = (html, gap) => html.replace(/<[^>]*>/g, gap).replace(/&(lt|gt|amp|quot|nbsp);/g, (_, name) => SIGNS[name]);
  const cellOf = (row, column) => (row.cells ??= row.html.split(/<.(?:span|td)>/))[column];
  const elementOf = (html) => document.createRange().createContextualFragment(html).firstChild;
  for (const list of document.querySelectorAll(".list")) {
    const body = list.querySelector("[data-rows]");
    const search = list.querySelector("input");
    const more = list.querySelector(".more");
    const facets = [...list.querySelectorAll("select")];
    const rows = [...body.children].flatMap((element) => element.localName === "noscript"
      ? element.textContent.split(/(?=<details>|<div class="row">)/).map((html) => ({ html }))
      : { element, html: element.outerHTML });
    let shown = PAGE;
    const draw = (limit) => {
      shown = limit;
      const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
      const matches = rows.filter((row) =>
        facets.every((facet) => !facet.value || textOf(cellOf(row, facet.dataset.column), "") === facet.value) &&
        words.every((word) => (row.words ??= textOf(row.html, " ").toLowerCase()).includes(word)));
      const page = document.createDocumentFragment();
      body.replaceChildren();
      for (const row of matches.slice(0, shown)) page.append((row.element ??= elementOf(row.html)));
      body.append(page);
      more.hidden = matches.length <= shown;
      list.querySelector("output").value =
        (more.hidden ? "" : "First " + shown + " of ") + matches.length + (matches.length < rows.length ? " matching, of " + rows.length : " in all");
    };
    const sort = (button) => {
      const direction = button.dataset.order === "ascending" ? -1 : 1;
      for (const other of list.querySelectorAll("[data-order]")) {
        delete other.dataset.order;
        other.parentNode.removeAttribute("aria-sort");
      }
      button.dataset.order = direction > 0 ? "ascending" : "descending";
      if (button.parentNode.scope) button.parentNode.setAttribute("aria-sort", button.dataset.order);
      for (const row of rows) {
        const cell = cellOf(row, button.dataset.sort);
        row.key = /<span data-key="(.)/.exec(cell)?.[1] ?? textOf(cell, "");
        row.number = /^-?[\\d.]+(e[-+]\\d+)?%?$/.test(row.key) ? parseFloat(row.key) : Infinity;
      }
      rows.sort((a, b) => direction * (a.number - b.number || collator.compare(a.key, b.key)));
      draw(PAGE);
    };
    list.querySelector(".tools").addEventListener("input", () => draw(PAGE));
    more.addEventListener("click", () => draw(shown + 5 * PAGE));
    for (const button of list.querySelectorAll("[data-sort]")) button.addEventListener("click", () => sort(button));
    addEventListener("beforeprint", () => draw(rows.length));
    draw(PAGE);
    list.classList.add("ready");
  }
});
`;

/** SHA-256 of `SCRIPT`, in base64. A test gives the new one when the script changes. */
export const SCRIPT_HASH = "fpafLELQ7Lge1TTzUo33eZCz4IL4sRGQvw6J8yPvVQg=";
