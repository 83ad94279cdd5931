import type { Model } from '../../../core/agent/model.ts';
import { InputError } from '../../../core/base/errors.ts';
import type { Gap } from '../../../core/tools/gaps.ts';
import type { Wording } from '../../../core/agent/wording/overrides.ts';
import { withWording } from '../../../core/agent/wording/worded-model.ts';
import type { ProviderId } from '../../../models/providers.ts';
import type { EvalOptions, ModelOptions } from '../../project-types.ts';
import { readWordingFile } from '../../read-wording.ts';
import type { Project } from '../project.ts';

/** What the cases are run with, for one column of the report. A smoke run has none of these. */
export interface Contender {
  model?: Model & { unused?: () => Gap[] };
  wording?: Wording;
  /** The index of the contender that it is compared with. */
  baseline?: number;
}

/** A new wording is compared with the page's on the same model, and a model with the first one. */
export async function contendersOf(
  project: Project,
  options: EvalOptions,
  wrap: (model: Model) => Model = (model) => model,
): Promise<Contender[]> {
  if (options.smoke) return [{}];
  if (options.compare && options.wording === undefined) {
    throw new InputError(
      '--compare runs the page’s wording against a new one. Add --wording <file>.',
    );
  }
  const wording =
    options.wording === undefined
      ? undefined
      : await readWordingFile(options.wording, project.options.onNotice);
  const contenders: Contender[] = [];
  for (const model of (await modelsOf(project, options)).map(wrap)) {
    const at = contenders.length;
    const baseline = at > 0 ? 0 : undefined;
    if (!wording || options.compare) contenders.push({ model, baseline });
    if (wording) {
      contenders.push({
        model: withWording(model, wording),
        wording,
        baseline: options.compare ? at : baseline,
      });
    }
  }
  return contenders;
}

async function modelsOf({ masker }: Project, options: EvalOptions): Promise<Model[]> {
  // A smoke run needs no provider's code.
  const { modelFrom } = await import('../../model.ts');
  if (!options.models) return [await modelFrom(options, masker)];
  const { PROVIDERS } = await import('../../../models/providers.ts');
  const providers = Object.keys(PROVIDERS) as ProviderId[];
  const named = async (name: string): Promise<Model> => ({
    ...(await modelFrom(optionsFor(name, options, providers), masker)),
    name,
  });
  return Promise.all(options.models.map(named));
}

/** Reads a name such as `anthropic:claude`. `--base-url` is for `--provider` alone. */
export function optionsFor(
  name: string,
  options: ModelOptions,
  providers: readonly ProviderId[],
): ModelOptions {
  // A model's own name may have a colon, as in qwen3:4b.
  const provider = providers.find((id) => name.startsWith(`${id}:`));
  if (!provider) return { ...options, model: name };
  const baseUrl = provider === (options.provider ?? 'gemini') ? options.baseUrl : undefined;
  return { ...options, provider, baseUrl, model: name.slice(provider.length + 1) };
}
