import type { EffectLabel } from '../tools/effect.ts';
import { describeFrame } from '../tools/same-tool.ts';
import { pageAddress } from '../calls/page-change.ts';
import type { Proposal } from '../calls/gate.ts';

/** Says where a call will run. The panel, the terminal and MCP clients all use this wording. */
export function placeOf({ call: { url, frame } }: Proposal): string {
  const inFrame = frame && describeFrame({ ...frame, url: pageAddress(frame.url) });
  return pageAddress(url) + (inFrame ? `, in ${inFrame}` : '');
}

const EFFECT_SENTENCES: Record<EffectLabel, string> = {
  read: 'It changes nothing.',
  write: 'It changes data.',
  irreversible: 'It cannot be undone.',
  undeclared: 'It does not declare its effect.',
  unknown:
    'Its effect is unknown, because the page loaded before you trusted it. It may be irreversible.',
};

export function effectSentence({ effect, wasCaught }: Proposal): string {
  return wasCaught
    ? 'It is marked as a read, but an earlier call tried to write.'
    : EFFECT_SENTENCES[effect];
}

/** What the user should know before they approve, besides the effect and the arguments. */
export function warningsOf({ repeat, movedFrom }: Proposal): string[] {
  return [
    repeat && repeatWarning(repeat),
    movedFrom && `The page has changed during this run. It was ${pageAddress(movedFrom)}.`,
  ].filter((warning) => typeof warning === 'string');
}

function repeatWarning({ keepsKey, otherPage }: NonNullable<Proposal['repeat']>): string {
  const where = otherPage === undefined ? '' : ` on ${pageAddress(otherPage)}`;
  const risk = keepsKey
    ? 'It keeps that call’s idempotency key, so a tool that honours the key acts only once.'
    : 'The tool cannot tell that it is a repeat, so it may act twice.';
  return `This is a repeat of a call that may have acted${where}. ${risk}`;
}
