import type { Model } from '../../../core/agent/model.ts';
import { InputError } from '../../../core/errors.ts';
import type { Gap } from '../../../core/tools/gaps.ts';
import type { Wording } from '../../../core/wording/overrides.ts';
import { withWording } from '../../../core/wording/worded-model.ts';
import type { ProviderId } from '../../../models/providers.ts';
import { modelFrom, type ModelOptions } from '../../model-options.ts';
import { wordingFrom } from '../../wording-option.ts';
import type { EvalFlags } from './flags.ts';

/** What the cases are run with, for one column of the report. A smoke run has none of these. */
export interface Contender {
  model?: Model & { unused?: () => Gap[] };
  wording?: Wording;
  /** The index of the contender that it is compared with. */
  baseline?: number;
}

/** A new wording is compared with the page's on the same model, and a model with the first one. */
export async function contendersOf(flags: EvalFlags): Promise<Contender[]> {
  if (flags.smoke) return [{}];
  if (flags.compare && flags.wording === undefined) {
    throw new InputError(
      '--compare runs the page’s wording against a new one. Add --wording <file>.',
    );
  }
  const wording = flags.wording === undefined ? undefined : await wordingFrom(flags.wording);
  const contenders: Contender[] = [];
  for (const model of await modelsOf(flags)) {
    const at = contenders.length;
    const baseline = at > 0 ? 0 : undefined;
    if (!wording || flags.compare) contenders.push({ model, baseline });
    if (wording) {
      contenders.push({
        model: withWording(model, wording),
        wording,
        baseline: flags.compare ? at : baseline,
      });
    }
  }
  return contenders;
}

async function modelsOf(flags: EvalFlags): Promise<Model[]> {
  if (!flags.models) return [await modelFrom(flags)];
  const { PROVIDERS } = await import('../../../models/providers.ts');
  const providers = Object.keys(PROVIDERS) as ProviderId[];
  const named = async (name: string): Promise<Model> => ({
    ...(await modelFrom(optionsFor(name, flags, providers))),
    name,
  });
  return Promise.all(flags.models.map(named));
}

/** Reads a name such as `anthropic:claude`. `--base-url` is for `--provider` alone. */
export function optionsFor(
  name: string,
  flags: ModelOptions,
  providers: readonly ProviderId[],
): ModelOptions {
  // A model's own name may have a colon, as in qwen3:4b.
  const provider = providers.find((id) => name.startsWith(`${id}:`));
  if (!provider) return { ...flags, model: name };
  const baseUrl = provider === flags.provider ? flags.baseUrl : undefined;
  return { ...flags, provider, baseUrl, model: name.slice(provider.length + 1) };
}
