import { Masker } from '../../../core/secrets/masker.ts';
import { modelSettings } from '../model/model-settings.ts';
import { perPanel, type Panel } from '../../panel.ts';

/** The panel's one masker. It knows the saved API keys, and the fields declared not secret. */
export const maskerOf: (panel: Panel) => Masker = perPanel((panel) => {
  const masker = new Masker({ notSecret: () => panel.settings.getState().notSecret });
  const models = modelSettings(panel);
  const learnKeys = (): void => {
    for (const key of Object.values(models.getState().keys)) masker.keep(key);
  };
  learnKeys();
  models.subscribe(learnKeys);
  return masker;
});

/** The same masker, once the settings that it depends on have been read from storage. */
export async function loadMasker(panel: Panel): Promise<Masker> {
  await Promise.all([panel.settings.loaded, modelSettings(panel).loaded]);
  return maskerOf(panel);
}
