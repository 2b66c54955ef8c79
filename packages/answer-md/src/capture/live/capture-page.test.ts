import { once } from "node:events";
import { createServer } from "node:http";
import { codesOf, runsOf } from "@tooling/testing";
import { browserUrl, connectToBrowser, lacksBrowser } from "@tooling/testing/browser";
import fc from "fast-check";
import puppeteer from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { captureAnswer, captureConversationPage, capturePage } from "../index.js";
import { randomHtml } from "../random-pages.test-data.js";

describe.skipIf(lacksBrowser("capturePage"))("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await connectToBrowser();
  }, 60_000);
  afterAll(() => browser.close());

  /** Each page gets a server, and so an origin, of its own. */
  async function serve(html) {
    const server = createServer((_, response) =>
      response.setHeader("content-type", "text/html; charset=utf-8").end(`<!doctype html>${html}`),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/`;
  }
  async function open(html, from = browser.contexts()[0]) {
    const page = await from.newPage();
    onTestFinished(() => page.close());
    await page.goto(await serve(html));
    return page;
  }
  const now = { scope: ".bot", quietMs: 0 };
  const streaming = (pause, attributes = "") => `<div class="bot" ${attributes}></div><script type="module">
    const bot = document.querySelector(".bot");
    for (const word of ["one", " two", " three"]) { await new Promise((done) => setTimeout(done, ${pause})); bot.append(word); }
    bot.ariaBusy = "false"; bot.classList.add("done");</script>`;

  test.each([
    ["has stopped changing", streaming(300), { quietMs: 1500 }],
    ["is no longer busy", streaming(500, 'aria-busy="true"'), {}],
    ["has the user's sign", streaming(500), { until: ".done" }],
  ])("it waits through pauses until the answer %s", async (_, html, options) => {
    const { value } = await capturePage(await open(html), { ...now, ...options });
    expect(value).toMatchObject({ extracted: "one two three", status: "VALID" });
  });

  test("a match that is tiny beside another is told", async () => {
    const page = await open(`<p class="bot">${"A long answer. ".repeat(20)}</p><b class="bot">Title</b>`);
    expect(codesOf(await capturePage(page, now))).toEqual(["tiny-match"]);
  });

  test("a conversation is waited for until its last question has its whole answer", async () => {
    const page = await open(`<style>.old { display: none }</style>
      <div data-turn="user"><p data-message-author-role="user">Count</p></div><div class="old" data-turn="user">Draft</div>
      <button data-testid="stop-button">Stop</button><script type="module">
      const pause = () => new Promise((done) => setTimeout(done, 400));
      await pause();
      document.body.insertAdjacentHTML("beforeend", '<div data-message-author-role="assistant">one</div>');
      await pause();
      document.body.lastChild.append(" two");
      document.querySelector("button").remove();</script>`);
    const { value, diagnostics } = await captureConversationPage(page, { quietMs: 0 });
    expect([value.turns.map(({ extracted, status }) => `${status} ${extracted}`), diagnostics]).toEqual([
      ["VALID Count", "VALID one two"],
      [],
    ]);
  });

  test("a conversation that is not finished in time, or not known, says so", async () => {
    const busy = await open('<user-query>Count</user-query><model-response aria-busy="true">one</model-response>');
    const { value } = await captureConversationPage(busy, { quietMs: 0, timeoutMs: 300 });
    expect(value.turns.map(({ reason }) => reason)).toEqual(["ok", "still-changing"]);
    expect(codesOf(await captureConversationPage(await open("<p>Hi"), { quietMs: 0 }))).toEqual(["unknown-page"]);
  });

  const FADES = `<style>@keyframes in { from { opacity: 0 } } .late { animation: in 0.1s 1s backwards }
    .cursor { animation: in 1s infinite } .never { animation: in 1s 99s backwards }</style><i id="done">.</i>`;

  test.each([
    '<p class="bot">It is 1<span class="late">00</span></p>',
    '<p class="bot">Old</p><div class="late"><p class="bot">It is 100</p></div>',
    '<p class="bot">It is 100<i class="cursor"></i></p><p class="never">Beside it</p>',
  ])("it waits for what fades into the answer, and no more: %s", async (html) => {
    const { value } = await capturePage(await open(FADES + html), { scope: ".bot", until: "#done" });
    expect(value).toMatchObject({ extracted: "It is 100", status: "VALID" });
  });

  test("an answer that has not faded in by the time-out is INVALID", async () => {
    const page = await open(`${FADES}<p class="bot">1<span class="never">00</span></p>`);
    expect(codesOf(await capturePage(page, { ...now, timeoutMs: 300 }))).toContain("still-changing");
  });

  test("a sign that is hidden has not come", async () => {
    const page = await open('<p class="bot">a</p><i id="done" hidden></i>');
    expect((await capturePage(page, { ...now, until: "#done", timeoutMs: 300 })).value.reason).toBe("still-changing");
  });

  test("a streaming class holds the capture back, unless the user's sign has come", async () => {
    const page = await open('<p class="bot result-streaming">a</p>');
    expect((await capturePage(page, { ...now, timeoutMs: 300 })).value.reason).toBe("still-changing");
    expect((await capturePage(page, { ...now, until: "p" })).value.reason).toBe("ok");
  });

  test("signs and numbers that a style sheet draws are read", async () => {
    const style =
      'b::before{content:"-"} ol{list-style:none;counter-reset:n 4} li::before{counter-increment:n;content:counter(n)}';
    const page = await open(`<style>${style}</style><div class="bot"><b>5</b> C<ol><li>a<li>b</ol></div>`);
    expect((await capturePage(page, now)).value.extracted).toBe("-5 C\n5. a\n6. b");
  });

  test("what is scaled to nothing is left out, and what is not laid out yet is not", async () => {
    const page =
      await open(`<style>.lazy { content-visibility: auto } .clip { overflow: hidden }</style><p style="height:900vh">
      <div class="bot">a<p style="scale:0">no<p style="transform:scaleY(0)">no</p><div class="lazy clip"><p class="clip">b</div>
      <div class="clip"><p class="lazy">c</div><div class="clip" style="height:0"><p class="lazy">no</div></div>`);
    expect((await capturePage(page, now)).value.extracted).toBe("a\n\nb\n\nc");
  });

  test.each([
    ["b { font-size: 50% }", "$19<b>99</b>"],
    ["b { margin-right: 9px }", "<b>2</b><b>500</b>"],
    ["section { display: grid; grid: auto / 1fr 1fr }", "<section><div></div><div>a</div></section>"],
    ["b { display: inline-block; height: 1em; overflow: hidden } i { display: block }", "<b><i>0</i><i>1</i></b>"],
  ])("a layout that only %s tells has a warning", async (style, inner) => {
    const page = await open(`<style>${style}</style><div class="bot">${inner}</div>`);
    expect(codesOf(await capturePage(page, now))).toEqual(["layout-unclear"]);
  });

  test("a citation's pill stays in its sentence", async () => {
    const page =
      await open(`<style>[data-testid] { display: inline-flex } a, a > span { display: flex }</style><p class="bot">It is
      $20<span><span data-testid="citation-pill"><a href="u"><span><span>Reuters</span><span>+2</span></span></a></span></span> now.`);
    expect((await capturePage(page, now)).value.extracted).toBe("It is $20[Reuters +2] now.");
    expect((await capturePage(page, { ...now, as: "markdown" })).value.extracted).toBe(
      "It is \\$20[Reuters +2](u) now.",
    );
  });

  test("a popover is read only when it is open", async () => {
    const page = await open(
      '<div class="bot">a<p popover>no</p><p popover id="b">b</p></div><script>b.showPopover()</script>',
    );
    expect((await capturePage(page, now)).value.extracted).toBe("a\n\nb");
  });

  test("a cell that cannot be seen holds its column", async () => {
    const page = await open('<table class="bot"><tr><td>a<td>b<tr><td style="opacity:0">no<td hidden>no<td>1</table>');
    expect((await capturePage(page, now)).value.extracted).toBe("a\tb\n\t1");
  });

  test("a match inside another has a warning", async () => {
    const page = await open('<div class="bot">Not <q class="bot">this</q></div>');
    expect(codesOf(await capturePage(page, now))).toEqual(["inner-match"]);
    expect(codesOf(await capturePage(page, { ...now, pick: "first" }))).toEqual([]);
  });

  test("a sign may be a function", async () => {
    const page = await open(streaming(200));
    expect((await capturePage(page, { ...now, until: () => page.isVisible(".done") })).value.extracted).toBe(
      "one two three",
    );
  });

  test("an answer that never ends is INVALID, and the earlier ones are not", async () => {
    const page = await open(
      '<p class="bot">Yes.</p><p class="bot" id="b">a</p><script>setInterval(() => b.append(" a"), 20)</script>',
    );
    const result = await capturePage(page, { scope: ".bot", pick: "all", quietMs: 600, timeoutMs: 1000 });
    expect(result.value).toMatchObject([
      { status: "VALID" },
      { status: "INVALID", reason: "still-changing", extracted: expect.stringMatching(/^a a/) },
    ]);
    expect(codesOf(result)).toEqual(["still-changing"]);
  });

  test("an answer that never comes, a sign that never comes and a closed page each have their reason", async () => {
    const page = await open('<p class="bot">Yes.</p>');
    const reasonOf = async (options) => {
      const result = await capturePage(page, { ...now, timeoutMs: 200, ...options });
      return result.value?.reason ?? codesOf(result)[0];
    };
    expect([
      await reasonOf({ pick: 1 }),
      await reasonOf({ until: ".done" }),
      await reasonOf({ scope: "p:contains(Yes)" }),
    ]).toEqual(["scope-not-found", "still-changing", "bad-selector"]);
    await page.close();
    expect(await reasonOf({})).toBe("page-unreadable");
  });

  test("what style sheets hide is left out, and what they mean is kept", async () => {
    const page =
      await open(`<style>.gone { display: none } .blind { visibility: hidden } .seen { visibility: visible } .clear { opacity: 0 }
      .vh { position: absolute; width: 1px; height: 1px; overflow: hidden } .up { vertical-align: super } .old { text-decoration: line-through }
      .line { display: block } ol { list-style: lower-alpha } main .ad { color: red }</style>
      <main><div class="bot"><p>10<span class="up">3</span> <span class="old">5</span><span class="gone">no</span><span class="clear">no</span><span class="vh">no</span>
      <span class="blind">no <i class="seen">yes</i></span><span class="line">next</span><b class="ad">no</b></p><ol><li>x</ol>
      <details><summary>More</summary>no<p>no</p></details></div><div class="bot gone">no</div></main>`);
    const { value } = await capturePage(page, { ...now, remove: ["main .ad"] });
    expect(value.extracted).toBe("10^3 ~~5~~ yes\nnext\n\na. x\nMore");
  });

  test("it reads open shadow roots, with their slots", async () => {
    const page = await open(`<x-chat><template shadowrootmode="open"><div class="bot"><x-text>
      <template shadowrootmode="open"><style>i { display: none }</style><h2>Steps</h2><i>no</i><slot></slot></template><p>Pay <slot></slot></p>
      </x-text></div></template><b>now</b></x-chat>`);
    expect((await capturePage(page, { ...now, as: "markdown" })).value.extracted).toBe("## Steps\n\nPay **now**");
  });

  async function framed() {
    const inner = await serve("<p>From a frame.</p>");
    return `<p class="bot">First.</p><iframe src="${await serve(`<div class="bot">See:<iframe src="${inner}"></iframe></div>`)}"></iframe>
      <iframe hidden srcdoc="<p class=bot>no"></iframe>`;
  }

  test("it finds answers in frames, and frames in answers", async () => {
    const { value } = await capturePage(await open(await framed()), { ...now, pick: "all" });
    expect(value.map(({ extracted }) => extracted)).toEqual(["First.", "See:\n\nFrom a frame."]);
  });

  test("an answer that streams into a real page has the words that the browser shows", async () => {
    const chat = `<!doctype html><meta charset="utf-8"><nav>History</nav><div class="bot" aria-busy="true"><div id="text"></div><button>Copy</button></div><script type="module">
    let html = "";
    for await (const chunk of (await fetch("/answer")).body.pipeThrough(new TextDecoderStream())) text.innerHTML = html += chunk;
    text.parentNode.ariaBusy = "false";</script>`;
    const pieces = [
      "<p>許可は<b>一年</b>です。 R&amp;",
      "D 👍 fine</p><ul><li>one<li>tw",
      "o</ul><table><tr><td>a<td>b</table><pre>x  =  1\n  y</pre><span hidden>no</span>",
    ];
    const server = createServer(async (request, response) => {
      response.setHeader("content-type", "text/html");
      for (const piece of request.url === "/answer" ? pieces : [chat])
        await new Promise((sent) => response.write(piece, () => setTimeout(sent, 30)));
      response.end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const wordsOf = (text) => text.trim().split(/\s+/).join(" ");
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.locator('.bot[aria-busy="false"]').waitFor();
    const { value } = captureAnswer(await page.content(), { scope: ".bot" });
    expect([value.status, wordsOf(value.extracted)]).toEqual([
      "VALID",
      wordsOf(await page.locator("#text").innerText()),
    ]);
    expect(value.extracted).toContain("x  =  1\n  y");
  });

  test("it takes a Puppeteer page too", async () => {
    const other = await puppeteer.connect({ browserURL: browserUrl() });
    onTestFinished(() => other.disconnect());
    expect((await capturePage(await open(await framed(), other), now)).value.extracted).toBe("See:\n\nFrom a frame.");
  });

  test("every word that it displays, controls aside, is in the text, in order", async () => {
    const page = await browser.newPage();
    const wordsOf = (text) => text.match(/w\d+w|Copy|no/g);
    await fc.assert(
      fc.asyncProperty(randomHtml, async (markup) => {
        let count = 0;
        const html = `<div class="bot">${markup.replaceAll("W", () => `w${++count}w`)}</div>`;
        await page.setContent(html);
        const shown = wordsOf(await page.innerText(".bot")).filter((word) => word !== "Copy");
        expect(wordsOf(captureAnswer(html, { scope: ".bot" }).value.extracted)).toEqual(shown);
        expect(wordsOf((await capturePage(page, now)).value.extracted)).toEqual(shown);
      }),
      { numRuns: runsOf(40) },
    );
  });
});
