import { toEntry } from '../../core/calls/log/entry.ts';
import { pause } from '../../core/base/pause.ts';
import { Masker } from '../../core/secrets/masker.ts';
import { logOf } from '../features/log/record-call.ts';
import { loadMasker, rememberedBy } from '../features/secrets/masker.ts';
import { perPanel, type Panel } from '../panel.ts';

/** The secrets that a call and its trace bring are searched for together. */
const GATHER_MS = 200;

/** The panel's masker. From now on, what was stored before a secret became known is masked again. */
export const watchedMasker: (panel: Panel) => Promise<Masker> = perPanel(async (panel) => {
  const masker = await loadMasker(panel);
  const [remembered, log] = [rememberedBy(panel), logOf(panel)];
  let isWaiting = false;
  const search = async (): Promise<void> => {
    await pause(GATHER_MS);
    isWaiting = false;
    const secrets = remembered.unsearched();
    const fresh = new Masker().scope();
    for (const secret of secrets) fresh.learn(secret);
    const isExposed = (text: string): boolean => fresh.text(text) !== text;
    await log.maskAgain(isExposed, (entry) => toEntry(entry, {}, masker));
    await (await import('./stored-texts.ts')).maskTextsAgain(panel, isExposed);
    remembered.markSearched(secrets);
  };
  remembered.onNew = () => {
    if (isWaiting) return;
    isWaiting = true;
    // The log says for itself that storage fails, and the next secret starts the search again.
    log.masking = log.masking.then(search).catch(() => {});
  };
  // An earlier panel may have closed in the middle of its search.
  if (remembered.unsearched().length > 0) remembered.onNew();
  return masker;
});
