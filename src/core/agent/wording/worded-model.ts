import type { Model } from '../model.ts';
import { nearest } from '../../base/nearest.ts';
import type { Gap } from '../../tools/gaps.ts';
import type { Tool } from '../../tools/tool.ts';
import { descriptionsOf, reword } from './descriptions.ts';
import { overridesFor, type Wording } from './overrides.ts';

export interface WordedModel extends Model {
  /** The overrides that have reached no request so far, such as one for a misspelt tool. */
  unused(): Gap[];
}

/**
 * A model that reads the wording's descriptions in place of the page's. Only its requests change:
 * calls are still checked against, approved for and sent to the page's own tools.
 */
export function withWording(model: Model, wording: Wording): WordedModel {
  /** By name, since a page may offer a tool with other parameters later. */
  const offered = new Map<string, Set<Tool>>();
  let wasAsked = false;
  return {
    ...model,
    generate(request) {
      wasAsked = true;
      const tools = request.tools.map(({ name, tool }) => {
        const known = offered.get(tool.name) ?? new Set();
        offered.set(tool.name, Object.hasOwn(wording, tool.name) ? known.add(tool) : known);
        return { name, tool: reword(tool, wording) };
      });
      return model.generate({ ...request, tools });
    },
    unused: () => (wasAsked ? unusedIn(wording, offered) : []),
  };
}

function unusedIn(wording: Wording, offered: ReadonlyMap<string, Set<Tool>>): Gap[] {
  const gap = (subject: string, reason: string, near?: string): Gap => ({
    message: `The wording of ${subject} was not used: ${reason}.${near ? ` Did you mean ${near}?` : ''}`,
  });
  return Object.keys(wording).flatMap((name) => {
    const tools = offered.get(name);
    if (!tools) {
      return gap(name, 'the model was offered no such tool', nearest(name, offered.keys()));
    }
    const paths = new Set([...tools].flatMap(descriptionsOf).flatMap((at) => at.parameter ?? []));
    return overridesFor(wording, name).flatMap(({ parameter }) =>
      parameter === undefined || paths.has(parameter)
        ? []
        : gap(`${parameter} of ${name}`, 'it has no such parameter', nearest(parameter, paths)),
    );
  });
}
