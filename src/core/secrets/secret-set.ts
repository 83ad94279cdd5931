import { DISTINCTIVE_LENGTH } from './arguments.ts';
import { readingsOf } from './escapes.ts';

/** The start and the end of a part of a text. */
export type Range = [start: number, end: number];

/** Spellings are indexed by this many first characters, so a shorter one is not searched for. */
export const SEARCHED_LENGTH = 4;
/** A longer spelling is searched for in pieces, which bounds the work at each position. */
const PIECE_LENGTH = 64;
/** What follows this much of a spelling, such as an uploaded file, is compared but not indexed. */
const INDEXED_LENGTH = 4096;
const BUCKETS = 2 ** 12;
/** Longer runs of digits or letters do not occur inside other numbers or words by chance. */
const ORDINARY = /^(?:\d{1,11}|\p{L}\p{Ll}{0,10})$/u;

/** Finds any number of secrets in one pass over a text. */
export class SecretSet {
  /** Each piece, and what follows it if it is the last indexed piece of a very long spelling. */
  readonly #pieces = new Map<string, string>();
  /** The lengths of the pieces, by a hash of their first characters. */
  readonly #lengths: (Set<number> | undefined)[] = Array<undefined>(BUCKETS);
  /** The pieces, by their first characters. */
  readonly #byStart = new Map<string, string[]>();
  #restLength = 0;

  /** A measure of the memory that it holds, in pieces. */
  get size(): number {
    return this.#pieces.size + this.#restLength / PIECE_LENGTH;
  }

  add(secret: string): void {
    for (const spelling of spellingsOf(secret)) {
      if (spelling.length < SEARCHED_LENGTH) continue;
      const text = withoutPluses(spelling);
      const indexed = Math.min(text.length, INDEXED_LENGTH);
      for (let at = 0; at < indexed; at += PIECE_LENGTH) {
        const end = Math.min(at + PIECE_LENGTH, indexed);
        const piece = text.slice(Math.max(0, end - PIECE_LENGTH), end);
        this.#addPiece(piece, end === indexed ? text.slice(end) : '');
      }
    }
  }

  find(original: string): Range[] {
    const text = withoutPluses(original);
    const found: Range[] = [];
    for (let at = 0; at + SEARCHED_LENGTH <= text.length; at++) {
      const lengths = this.#lengths[bucketAt(text, at)];
      if (!lengths) continue;
      const start = at;
      for (const length of lengths) {
        const end = start + length;
        const rest = end <= text.length ? this.#pieces.get(text.slice(start, end)) : undefined;
        if (rest === undefined) continue;
        let more = 0;
        while (more < rest.length && rest[more] === text[end + more]) more++;
        found.push([start, end + more]);
        at += more;
      }
    }
    return [...found.filter((range) => !isCoincidence(text, ...range)), ...this.#findCut(text)];
  }

  /** A page cuts a long text before the masker sees it, and may leave the start of a secret. */
  *#findCut(text: string): Generator<Range> {
    for (let cut = text.indexOf('…'); cut >= 0; cut = text.indexOf('…', cut + 1)) {
      const from = Math.max(0, cut - PIECE_LENGTH);
      const before = text.slice(from, cut);
      const halfEscape = /(?:%[\da-f]?|\\(?:u[\da-f]{0,3})?)$/i.exec(before)?.[0].length ?? 0;
      const kept = before.slice(0, before.length - halfEscape);
      for (let at = 0; at + SEARCHED_LENGTH <= kept.length; at++) {
        const start = kept.slice(at);
        const pieces = this.#byStart.get(start.slice(0, SEARCHED_LENGTH));
        if (!pieces?.some((piece) => piece.startsWith(start) && !ORDINARY.test(piece))) continue;
        yield [from + at, cut];
        break;
      }
    }
  }

  #addPiece(piece: string, rest: string): void {
    const known = this.#pieces.get(piece);
    if (known !== undefined && known.length >= rest.length) return;
    this.#pieces.set(piece, rest);
    const start = piece.slice(0, SEARCHED_LENGTH);
    if (!this.#byStart.has(start)) this.#byStart.set(start, []);
    if (known === undefined) this.#byStart.get(start)!.push(piece);
    this.#restLength += rest.length;
    (this.#lengths[bucketAt(piece, 0)] ??= new Set()).add(piece.length);
  }
}

function bucketAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + SEARCHED_LENGTH; next++) hash = hash * 31 + text.charCodeAt(next);
  return hash % BUCKETS;
}

/** A form writes a space as `+`, so the two count as the same character. */
function withoutPluses(text: string): string {
  return text.replaceAll('+', ' ');
}

/** The searched text is unescaped too, so most escaped spellings need no entry here. */
function spellingsOf(secret: string): Set<string> {
  const readings = Array.from(readingsOf(secret), ({ text }) => text);
  const encoded = secret.length >= DISTINCTIVE_LENGTH ? base64Spellings(secret) : [];
  return new Set([...readings, JSON.stringify(secret).slice(1, -1), ...encoded]);
}

/** Inside longer Base64, as in a Basic header, a secret has one of three alignments. */
function base64Spellings(secret: string): string[] {
  if (secret.length > INDEXED_LENGTH) return [];
  const bytes = String.fromCharCode(...new TextEncoder().encode(secret));
  return [0, 1, 2].flatMap((offset) => {
    const [start, end] = [offset, offset + bytes.length].map((count) => (count * 4) / 3);
    const core = btoa(' '.repeat(offset) + bytes).slice(Math.ceil(start!), Math.floor(end!));
    return [core, core.replaceAll('+', '-').replaceAll('/', '_')];
  });
}

/** True of `123456` in `91234567`, of `secret` in `secretary`, and of the name of a field. */
function isCoincidence(text: string, start: number, end: number): boolean {
  const found = text.slice(start, end);
  const isShort = found.length < DISTINCTIVE_LENGTH;
  if (!isShort && !ORDINARY.test(found)) return false;
  const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 2)];
  const around = before.slice(-1) + after.charAt(0);
  if (isShort && /[\p{L}\d]/u.test(around)) return true;
  if (/^\d+$/.test(found)) return /\d\.?$/.test(before) || /^\.?\d/.test(after);
  const isJsonKey = /[{,] ?"$/.test(before) && after === '":';
  return isJsonKey || /^[?&]=$/.test(around) || /\p{L}/u.test(around);
}
