import { LIMITS } from '../../../core/limits.ts';
import { perPanel } from '../../panel.ts';
import type { StoredFormat } from '../../stored.ts';

interface PromptSettings {
  /** `null` follows the default, which a later release may improve. */
  system: string | null;
  resultChars: number;
  /** Ask before every call, even a read. */
  stepMode: boolean;
}

const PROMPT_SETTINGS: StoredFormat<PromptSettings> = {
  key: 'prompt',
  version: 1,
  initial: { system: null, resultChars: LIMITS.modelResultChars, stepMode: false },
};

export const promptSettings = perPanel((panel) => panel.stored(PROMPT_SETTINGS));
