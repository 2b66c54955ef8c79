export type TokenCounter = (text: string) => number;

// A tokenizer first cuts text into words, digit triples, runs of signs and runs of space, and most such pieces
// become one token. We count the same pieces, and add for what makes a piece split further. The weights are a
// least-squares fit to o200k_base on technical prose, source code and JSON. Those for other alphabets, emoji and
// base64 are set to its average there.
const COST = {
  wordAfterSpace: 0.97,
  wordAfterSign: 0.11,
  wordElsewhere: 0.57,
  letterPastSixth: 0.08,
  gluedLetterPastThird: 0.07,
  thirdConsonant: 0.43,
  capitalInRun: 0.08,
  digitTriple: 1,
  signRun: 1.09,
  signPastSecond: 0.21,
  repeated: 0.04,
  spaceRun: 1,
  lineBreak: 0.99,
  accented: 0.9,
  cyrillic: 0.11,
  alphabet: 0.17,
  unspacedAlphabet: 0.32,
  scrambledLetter: 0.38,
  hiragana: 0.61,
  katakana: 0.72,
  kanji: 0.78,
  hanzi: 0.67,
  hangul: 0.48,
  wideSign: 0.85,
  spaceBeforeWide: 0.75,
  commonEmoji: 1,
  emoji: 2,
  rareEmoji: 3,
} as const;

const [LOWER, UPPER, DIGIT, SIGN, SPACE, BREAK, WIDE] = [0, 1, 2, 3, 4, 5, 6];
/** One bit per letter of the alphabet: a, e, i, o, u and y. */
const VOWELS = 0x2208222;
/** Base64 and hashes switch between digits, capitals and small letters this often with no space or whole word between. */
const SWITCHES_WHEN_SCRAMBLED = 4;
const LETTERS_OF_A_WORD = 6;
/** o200k has a token for each of these, and one for the first three bytes of the others in these blocks. */
const COMMON_EMOJI = "★☆☎☴☺♀♂♡♥♦♪♫✅✓✔✨❤➡🏻🏼👇👉👌👍👏💕🔥😀😁😂😉😊😍😘😭🙂🙏🤣";
const EMOJI_BLOCKS = [
  [0x2600, 0x27c0],
  [0x1f1c0, 0x1f200],
  [0x1f300, 0x1f540],
  [0x1f600, 0x1f6c0],
  [0x1f900, 0x1f980],
] as const;
const [PLUS, DASH, SLASH, UNDERSCORE] = [43, 45, 47, 95];

/** Estimates the o200k_base tokens of a text in one pass, with no vocabulary. */
export function estimateTokens(text: string): number {
  let total = 0;
  let previous = BREAK;
  let previousCode = 10;
  let run = 0;
  let consonants = 0;
  let glued = false;
  let switches = 0;
  let lastKana = -100;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const kind = kindOf(code);
    if (kind > DIGIT) {
      if (code !== PLUS && code !== DASH && code !== SLASH && code !== UNDERSCORE) switches = 0;
    } else if (kind === previous) {
      if (kind === LOWER && run >= LETTERS_OF_A_WORD) switches = 0;
    } else if (previous <= DIGIT && run < 4 && !(previous === UPPER && kind === LOWER && run === 1)) switches++;
    if (kind <= UPPER) {
      if (switches >= SWITCHES_WHEN_SCRAMBLED) total += COST.scrambledLetter;
      if (previous > UPPER || (kind === UPPER && previous === LOWER)) {
        glued = previous !== SPACE;
        if (!glued) total += COST.wordAfterSpace;
        else if (previous === SIGN && run === 1) total += COST.wordAfterSign;
        else total += COST.wordElsewhere;
        run = consonants = 0;
      } else if (kind === UPPER) total += COST.capitalInRun;
      else if (glued && run >= 3) total += COST.gluedLetterPastThird;
      else if (run >= 6) total += COST.letterPastSixth;
      if (code > 0x7f) total += letterCost(code);
      else if ((VOWELS >> (code & 31)) & 1) consonants = 0;
      else if (++consonants > 2) total += COST.thirdConsonant;
    } else {
      // A space before signs is part of their run, so that no word can join them.
      if (kind !== previous) run = kind === SIGN && previous === SPACE ? 1 : 0;
      if (kind === DIGIT) {
        if (run % 3 === 0) total += previous === SPACE ? 2 * COST.digitTriple : COST.digitTriple;
      } else if (kind === WIDE) {
        if (previous === SPACE) total += COST.spaceBeforeWide;
        if (code >= 0x3040 && code < 0x3100) lastKana = i;
        total += wideCost(text.codePointAt(i) as number, i - lastKana < 40);
      } else if (code === previousCode && run > 1) total += COST.repeated;
      else if (kind === SIGN) {
        if (previous !== SIGN) total += COST.signRun;
        else if (run > 1) total += COST.signPastSecond;
      } else if (kind === SPACE) {
        if (run === 1) total += COST.spaceRun;
      } else if (previous !== SIGN && previous !== BREAK) total += COST.lineBreak;
    }
    run++;
    previous = kind;
    previousCode = code;
  }
  return text ? Math.max(1, Math.round(total)) : 0;
}

function kindOf(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code === 32 || code === 9) return SPACE;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code === 10 || code === 13) return BREAK;
  if (code < 0xc0 || (code >= 0x2500 && code < 0x2580)) return SIGN;
  return code < 0x2000 ? LOWER : WIDE;
}

function letterCost(code: number): number {
  if (code < 0x370 || code > 0x1dff) return COST.accented;
  if (code >= 0x400 && code < 0x530) return COST.cyrillic;
  // Thai, Lao, Tibetan, Burmese and Khmer have no spaces to count words by.
  return (code >= 0xe00 && code < 0x10a0) || (code >= 0x1780 && code < 0x1800) ? COST.unspacedAlphabet : COST.alphabet;
}

function wideCost(code: number, nearKana: boolean): number {
  if (code >= 0x3040 && code < 0x3100) return code < 0x30a0 ? COST.hiragana : COST.katakana;
  if (code >= 0x3400 && code < 0xa000) return nearKana ? COST.kanji : COST.hanzi;
  if (code >= 0xac00 && code < 0xd800) return COST.hangul;
  // The second half of a surrogate pair was counted with the first.
  if (code >= 0xdc00 && code < 0xe000) return 0;
  return code > 0xffff || (code >= 0x2600 && code < 0x27c0) ? emojiCost(code) : COST.wideSign;
}

function emojiCost(code: number): number {
  if (COMMON_EMOJI.includes(String.fromCodePoint(code))) return COST.commonEmoji;
  return EMOJI_BLOCKS.some(([from, to]) => code >= from && code < to) ? COST.emoji : COST.rareEmoji;
}
