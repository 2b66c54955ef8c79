/** The rows that a list shows at first. */
export const PAGE = 100;

/**
 * The page's only script: it sorts and filters each list, and keeps at most a page of rows in the document,
 * which is what keeps 10,000 findings quick. A list's view is kept in the history's entry, for Back and a reload.
 * It is text because the Content-Security-Policy names it by hash, and a bundler must not change a byte of it.
 */
export const SCRIPT = `
document.documentElement.className = "scripted";
addEventListener("DOMContentLoaded", () => {
  const PAGE = ${PAGE};
  const SIGNS = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: " " };
  const collator = new Intl.Collator("en", { numeric: true });
  const textOf = (html, gap) => html.replace(/<[^>]*>/g, gap).replace(/&(lt|gt|amp|quot|nbsp);/g, (_, name) => SIGNS[name]);
  const cellOf = (row, column) => (row.cells ??= row.html.split(/<.(?:span|td)>/))[column];
  const elementOf = (row) => (row.element ??= document.createRange().createContextualFragment(row.html).firstChild);
  // A finding is searched as it shows when it is closed.
  const wordsOf = (row) => (row.words ??= textOf(row.html.startsWith("<details") ? row.html.split("</summary>")[0] : row.html, " ").toLowerCase());
  const facetsOf = (row) => (row.facets ??= /data-facets="([^"]*)/.exec(row.html)[1].split(" "));
  const views = [];

  const lists = [...document.querySelectorAll(".list")].map((list, number) => {
    const body = list.querySelector("[data-rows]");
    const search = list.querySelector("input");
    const more = list.querySelector(".more");
    const facets = [...list.querySelectorAll("select")];
    const sorters = [...list.querySelectorAll("[data-sort]")];
    const rows = [...body.children].flatMap((element) => element.localName === "noscript"
      ? element.textContent.split(/(?=<details id=|<div class="row">)/).map((html) => ({ html }))
      : { element, html: element.outerHTML });
    const UNFILTERED = { text: "", choices: facets.map(() => 0) };
    let [sorted, matches] = [rows, rows];
    views[number] = { ...UNFILTERED, column: -1, direction: 1, shown: PAGE };

    const sort = ({ column, direction }) => {
      const order = direction > 0 ? "ascending" : "descending";
      for (const [at, button] of sorters.entries()) {
        button.dataset.order = at === column ? order : "none";
        if (button.parentNode.scope) button.parentNode.setAttribute("aria-sort", button.dataset.order);
      }
      for (const row of column < 0 ? [] : rows) {
        const cell = cellOf(row, column);
        row.key = /<span data-key="(.)/.exec(cell)?.[1] ?? textOf(cell, "");
        row.number = /^-?[\\d.]+(e[-+]\\d+)?%?$/.test(row.key) ? parseFloat(row.key) : Infinity;
      }
      sorted = column < 0 ? rows : [...sorted].sort((a, b) => direction * (a.number - b.number || collator.compare(a.key, b.key)));
    };
    const draw = (shown = views[number].shown) => {
      const page = document.createDocumentFragment();
      body.replaceChildren();
      for (const row of matches.slice(0, shown)) page.append(elementOf(row));
      body.append(page);
      more.hidden = matches.length <= shown;
      list.querySelector("output").value =
        (more.hidden ? "" : "First " + shown + " of ") + matches.length + (matches.length < rows.length ? " matching, of " + rows.length : " in all");
    };
    const show = (change) => {
      const view = (views[number] = { ...views[number], ...change });
      if (search.value !== view.text) search.value = view.text;
      for (const [at, facet] of facets.entries()) facet.selectedIndex = view.choices[at];
      if ("column" in change) sort(view);
      const words = view.text.toLowerCase().split(/\\s+/).filter(Boolean);
      matches = sorted.filter((row) =>
        view.choices.every((choice, at) => !choice || facetsOf(row)[at] == choice) && words.every((word) => wordsOf(row).includes(word)));
      draw();
    };
    const change = (to) => {
      show(to);
      history.replaceState(views, "");
    };
    // The finding that the address names is shown, whatever the filters were.
    const reveal = (isBack) => {
      const row = location.hash && rows.find(({ html }) => html.startsWith('<details id="' + location.hash.slice(1) + '"'));
      if (!row || (isBack && !row.element?.isConnected)) return;
      if (!matches.includes(row)) show(UNFILTERED);
      if (!row.element?.isConnected) show({ shown: PAGE * Math.ceil((matches.indexOf(row) + 1) / PAGE) });
      row.element.open = true;
      if (!isBack) row.element.scrollIntoView();
    };

    list.querySelector(".tools").addEventListener("input", () =>
      change({ text: search.value, choices: facets.map((facet) => facet.selectedIndex), shown: PAGE }));
    more.addEventListener("click", () => {
      const { shown } = views[number];
      change({ shown: shown + 5 * PAGE });
      const first = body.children[shown];
      const next = first.querySelector("summary, button") ?? Object.assign(first, { tabIndex: -1 });
      next.focus();
    });
    for (const [column, button] of sorters.entries())
      button.addEventListener("click", () => change({ column, direction: button.dataset.order === "ascending" ? -1 : 1, shown: PAGE }));
    list.classList.add("ready");
    return { show, reveal, draw };
  });

  const arrive = (isFirst) => {
    const kept = history.state;
    for (const [number, list] of lists.entries()) {
      if (kept || isFirst) list.show(kept?.[number] ?? {});
      list.reveal(Boolean(kept));
    }
    history.replaceState(views, "");
  };
  addEventListener("popstate", () => arrive(false));
  arrive(true);

  addEventListener("beforetoggle", ({ target }) => {
    const image = target.popover && !target.querySelector("img") && target.parentNode.querySelector("img");
    if (image) target.querySelector(".sides").append(image.cloneNode());
  }, true);

  let closed;
  const print = (isOn) => {
    if (isOn === Boolean(closed)) return;
    for (const list of lists) list.draw(isOn ? Infinity : undefined);
    for (const each of closed ?? []) each.open = false;
    closed = isOn ? [...document.querySelectorAll("details:not([open])")] : undefined;
    for (const each of closed ?? []) each.open = true;
  };
  addEventListener("beforeprint", () => print(true));
  addEventListener("afterprint", () => print(false));
  matchMedia("print").addEventListener("change", ({ matches }) => print(matches));
});
`;

/** SHA-256 of `SCRIPT`, in base64. A test gives the new one when the script changes. */
export const SCRIPT_HASH = "0yqQ2O2kZy9CDj0DuY1459XJ/ydHURytk6pKuhwJxhU=";
