import { BASELINES } from '../features/audit/baselines.ts';
import { RUN_HISTORY } from '../features/evals/runs/history.ts';
import { WORKING_FILE } from '../features/evals/workspace.ts';
import { DRAFTS } from '../features/form/drafts.ts';
import { Archive } from '../features/prompt/conversation/archive.ts';
import { PROMPT_DRAFTS } from '../features/prompt/drafts.ts';
import { maskerOf } from '../features/secrets/masker.ts';
import { maskStoredAgain, type TextFormat } from '../features/secrets/stored-text.ts';
import { SITE_WORDINGS } from '../features/wording/site-wordings.ts';
import type { Panel } from '../panel.ts';

const FORMATS = [DRAFTS, PROMPT_DRAFTS, WORKING_FILE, RUN_HISTORY, SITE_WORDINGS, BASELINES];

/** Masks all stored text but the log again, where `isExposed` finds a secret in it. */
export async function maskTextsAgain(
  panel: Panel,
  isExposed: (text: string) => boolean,
): Promise<void> {
  for (const format of FORMATS as unknown as TextFormat<object>[]) {
    await maskStoredAgain(panel, format, isExposed);
  }
  await new Archive(maskerOf(panel)).maskAgain(isExposed);
}
