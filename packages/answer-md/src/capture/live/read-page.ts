// One look at a live page, through all of its frames.
import type { AnyPick } from "../options.js";
import { BUSY_CLASSES } from "../styles.js";
import { type Snapshot, type SnapshotRequest, takeSnapshot } from "./snapshot.js";

/** As much of a Playwright or Puppeteer page as a capture needs. */
export interface LivePage {
  frames(): readonly LiveFrame[];
  isClosed(): boolean;
}

export interface LiveFrame {
  evaluate(expression: string): Promise<unknown>;
  parentFrame(): unknown;
  frameElement(): Promise<LiveElement | null>;
}

interface LiveElement {
  // Each library has its own overloads for this, which no one signature fits.
  readonly evaluate: unknown;
  dispose(): Promise<void>;
}

export interface LiveAnswer {
  readonly html: string;
  readonly isBusy: boolean;
  /** It is inside another match. */
  readonly isInner: boolean;
  /** The length of the longest text among its frame's other matches, where one is picked. */
  readonly longestOther: number;
  readonly hasUnreadFrame: boolean;
}

const FRAME = /( data-kit-frame="(\w+)">)(?=<\/div>)/g;

/** For a part of a `LiveAnswer`'s markup. */
export function holdsUnreadFrame(html: string): boolean {
  return html.search(FRAME) >= 0;
}

function snapshotOf(frame: LiveFrame, request: SnapshotRequest): Promise<Snapshot> {
  // Some compilers wrap inner functions in `__name`.
  return frame.evaluate(`((__name) => (${takeSnapshot})(${JSON.stringify(request)}))((f) => f)`) as Promise<Snapshot>;
}

/** Notes on a frame's element which frame it is, and says whether it is shown. */
async function markFrame(frame: LiveFrame, number: number): Promise<boolean> {
  const element = await frame.frameElement();
  const evaluate = element?.evaluate as (
    work: (element: Element, number: number) => boolean,
    number: number,
  ) => Promise<boolean>;
  const isShown = await evaluate.call(
    element,
    (each, kitFrame) => Object.assign(each, { kitFrame }).checkVisibility(),
    number,
  );
  await element?.dispose();
  return isShown;
}

/** The answers that are picked. Those of the page itself come before those of its frames. */
export async function readPage(
  page: LivePage,
  options: AnyPick & Pick<SnapshotRequest, "keepsBusyMarks">,
  sign: string | undefined,
): Promise<{ answers: LiveAnswer[]; hasSign: boolean; isMoving: boolean }> {
  const { scope, pick = "last", remove = [], noise = {}, keepsBusyMarks } = options;
  const request = {
    scope,
    remove: [remove].flat(),
    noise: [noise.selectors ?? []].flat(),
    busyClasses: BUSY_CLASSES,
    keepsBusyMarks,
  };
  const frames = page.frames();
  const counted = await Promise.all(
    frames.map(async (frame, number) => {
      const count = async (): Promise<Snapshot> => snapshotOf(frame, { ...request, index: "none", sign });
      // A frame that comes or goes just now is not the page's fault.
      return frame.parentFrame()
        ? markFrame(frame, number)
            .then((isShown) => (isShown ? count() : undefined))
            .catch(() => undefined)
        : count();
    }),
  );

  async function withFrames({ html, isBusy, isInner, longestOther }: Snapshot["answers"][number]): Promise<LiveAnswer> {
    const inner = await Promise.all(
      [...html.matchAll(FRAME)].map(async ([, , number]) => {
        const frame = counted[Number(number)] && frames[Number(number)];
        const [body] = frame ? (await snapshotOf(frame, { ...request, scope: "body", index: 0 })).answers : [];
        return body && withFrames(body);
      }),
    );
    const bodies = inner.values();
    return {
      html: html.replace(FRAME, (start) => start + (bodies.next().value?.html ?? "")),
      isBusy: isBusy || inner.some((body) => body?.isBusy),
      isInner,
      longestOther,
      hasUnreadFrame: inner.some((body) => body?.hasUnreadFrame ?? true),
    };
  }

  const total = counted.reduce((sum, each) => sum + (each?.count ?? 0), 0);
  let index = pick === "first" || pick === "all" ? 0 : pick === "last" ? total - 1 : pick < 0 ? total + pick : pick;
  const answers: LiveAnswer[] = [];
  let isMoving = counted.some((each) => each?.isMoving);
  for (const [number, frame] of frames.entries()) {
    const count = counted[number]?.count ?? 0;
    if (pick === "all" ? count > 0 : index >= 0 && index < count) {
      const snapshot = await snapshotOf(frame, { ...request, index: pick === "all" ? pick : index });
      isMoving ||= snapshot.isMoving;
      for (const answer of snapshot.answers) answers.push(await withFrames(answer));
    }
    index -= count;
  }
  return { answers, hasSign: counted.some((each) => each?.hasSign), isMoving };
}
