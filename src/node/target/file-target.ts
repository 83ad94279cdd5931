import { InputError } from '../../core/base/errors.ts';
import { FILE_ORIGIN } from '../../core/base/sites.ts';
import type { Frame, ToolHost } from '../../core/tools/host.ts';
import type { Tool } from '../../core/tools/tool.ts';
import { readToolsFile } from '../../core/tools/tools-file.ts';
import { readJsonFile } from '../read-file.ts';
import type { Target } from './target.ts';

/** A JSON file of tools, as a page of one frame whose tools cannot be called. */
export async function open(spec: string): Promise<Target> {
  const file = readToolsFile((await readJsonFile(spec)).value, spec === '-' ? 'stdin' : spec);
  const tools = file.tools
    .map((tool, index): Tool => ({
      id: String(index),
      frameId: 'file',
      origin: FILE_ORIGIN,
      source: 'imperative',
      ...tool,
    }))
    .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const place = { id: 'file', documentId: 'file', isTop: true, url: spec, origin: FILE_ORIGIN };
  const notices = file.gaps?.map(({ message }) => message) ?? [];
  const frames: Frame[] = [{ ...place, status: 'ready', tools, refusals: [], notices }];
  const host: ToolHost = {
    frames: () => frames,
    subscribe: () => () => {},
    settled: async () => true,
    call: () => Promise.reject(new InputError(`${spec} describes tools, and cannot run them.`)),
  };
  const target: Target = {
    kind: 'file',
    host,
    actions: file.actions,
    restart: async () => {},
    fork: async () => target,
    close: async () => {},
  };
  return target;
}
