import { LIMITS } from '../../../core/base/limits.ts';
import { perPanel } from '../../panel.ts';
import type { SettingsFormat } from '../../stored.ts';

interface PromptSettings {
  /** `null` follows the default, which a later release may improve. */
  system: string | null;
  resultChars: number;
  /** Ask before every call, even a read. */
  stepMode: boolean;
  /** Also offer the tools that are marked with `annotations.debugging`. */
  debuggingTools: boolean;
}

const PROMPT_SETTINGS: SettingsFormat<PromptSettings> = {
  key: 'prompt',
  version: 2,
  isSettings: true,
  initial: {
    system: null,
    resultChars: LIMITS.modelResultChars,
    stepMode: false,
    debuggingTools: false,
  },
  migrate: (state) => ({ ...(state as PromptSettings), debuggingTools: false }),
};

export const promptSettings = perPanel((panel) => panel.stored(PROMPT_SETTINGS));
