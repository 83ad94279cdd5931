import { Masker } from '../../../core/secrets/masker.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { modelSettings } from '../model/model-settings.ts';
import { RememberedSecrets } from './remembered.ts';

const secretsOf = perPanel((panel) => {
  const masker: Masker = new Masker({
    notSecret: () => panel.settings.getState().notSecret,
    onLearn: (secret) => remembered.add(secret),
  });
  const remembered = new RememberedSecrets(panel.services.memory, (secret) => masker.learn(secret));
  const models = modelSettings(panel);
  const learnKeys = (): void => {
    for (const key of Object.values(models.getState().keys)) masker.keep(key);
  };
  learnKeys();
  models.subscribe(learnKeys);
  return { masker, remembered };
});

/** The panel's one masker. It knows the saved API keys, and all that earlier panels have learnt. */
export function maskerOf(panel: Panel): Masker {
  return secretsOf(panel).masker;
}

export function rememberedBy(panel: Panel): RememberedSecrets {
  return secretsOf(panel).remembered;
}

/** The same masker, once all that it depends on has been read. */
export async function loadMasker(panel: Panel): Promise<Masker> {
  await Promise.all([
    panel.settings.loaded,
    modelSettings(panel).loaded,
    rememberedBy(panel).loaded,
  ]);
  return maskerOf(panel);
}
