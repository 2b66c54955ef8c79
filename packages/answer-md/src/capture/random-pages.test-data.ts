// Random answers for the property tests.
import fc from "fast-check";

const joined = (part: fc.Arbitrary<string>, between: string, maxLength = 4): fc.Arbitrary<string> =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(between));
const indented = (text: string, first: string, rest: string): string => first + text.replaceAll("\n", `\n${rest}`);

const word = fc.constantFrom(
  "one",
  "R&amp;D",
  "a\\*b",
  "snake_case",
  "\\$5",
  "1\\.",
  "\\<i>",
  "\\[x\\]",
  "許可",
  "👍",
  "\\#",
  "a\\\\b",
  "\\~",
  "x\\|y",
);
const tex = fc.constantFrom("x^2", "a_1 * b_2", "\\frac{1}{2}", "a<b", "\\{x\\}");
const words = joined(word, " ", 3);
const inline = joined(
  fc.oneof(
    words,
    fc.tuple(fc.constantFrom("*", "**", "~~"), words).map(([mark, text]) => `${mark}a ${text} z${mark}`),
    fc.constantFrom(
      "`a*b`",
      "`` a`b ``",
      "`<x>  y`",
      "![a map](m.png)",
      '[**a** b](https://example.org/a_(b) "title")',
      "https://example.org says",
    ),
    tex.map((each) => `$${each}$`),
  ),
  " ",
);
const row = fc.tuple(inline, inline).map((cells) => `| ${cells.join(" | ")} |`);

export const randomMarkdown: fc.Arbitrary<string> = fc.letrec<{ blocks: string; block: string }>((tie) => ({
  blocks: joined(tie("block"), "\n\n", 3),
  block: fc.oneof(
    { maxDepth: 3 },
    joined(inline, "\\\n", 2),
    fc.tuple(fc.constantFrom("#", "###"), inline).map((parts) => parts.join(" ")),
    fc.constantFrom("***", "```js\nlet a = 1;\n\n  b(`<x>`);\n```", "````\n```\n````"),
    tex.map((each) => `$$\n${each}\n$$`),
    fc.tuple(row, fc.constantFrom("| - | - |", "| :-: | -: |"), joined(row, "\n", 2)).map((parts) => parts.join("\n")),
    tie("blocks").map((text) => indented(text, "> ", "> ")),
    fc
      .tuple(
        fc.constantFrom("- ", "- [x] ", "- [ ] ", "1. ", "7. "),
        fc.array(fc.tuple(inline, fc.option(tie("blocks"))), { minLength: 1, maxLength: 3 }),
      )
      .map(([marker, items]) =>
        items
          .map(([text, more]) =>
            indented(more ? `${text}\n\n${more}` : text, marker, marker.startsWith("-") ? "  " : "   "),
          )
          .join("\n"),
      ),
  ),
})).blocks;

/** Markup of the kinds that chat pages have, with classes that look like those of controls. `W` stands for a word. */
export const randomHtml: fc.Arbitrary<string> = fc.letrec<{ blocks: string; block: string; inline: string }>((tie) => ({
  inline: joined(
    fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        "W",
        "W W",
        "W<br>W",
        "<button>Copy</button>",
        "<span hidden>no</span>",
        "W <span class=menu>W</span> W",
        "W<sup><a href=#>W</a></sup>",
      ),
      fc
        .tuple(fc.constantFrom("b", "sup", "sub", "del", "code", "span", "mark"), tie("inline"))
        .map(([tag, inner]) => `<${tag}>${inner}</${tag}>`),
    ),
    " ",
  ),
  blocks: joined(tie("block"), "\n", 3),
  block: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(fc.constantFrom("p", "h2", "pre"), fc.constantFrom("", "copy", "audio-note", "menu"), tie("inline"))
      .map(([tag, name, inner]) => `<${tag} class="${name}">W ${inner}</${tag}>`),
    fc
      .tuple(
        fc.constantFrom(
          '<div class="code-copy-wrapper">@</div>',
          "<blockquote>@</blockquote>",
          '<ol class="menu" reversed><li>@</li><li>W</li></ol>',
          "<table><caption>W</caption><tr><td>@</td><td>W</td></tr></table>",
          "<dl><dt>W</dt><dd>@</dd></dl>",
          "<details open><summary>W</summary>@</details>",
        ),
        tie("blocks"),
      )
      .map(([frame, inner]) => frame.replace("@", inner)),
  ),
})).blocks;
