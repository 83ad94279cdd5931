import { InputError } from '../../core/errors.ts';
import type { Frame, ToolHost } from '../../core/tools/host.ts';
import type { Tool } from '../../core/tools/tool.ts';
import { readToolsFile, type ToolsFile } from '../../core/tools/tools-file.ts';
import { readJsonFile } from '../read-file.ts';
import type { Target } from './target.ts';

/** The origin of a tool whose file names none. */
export const FILE_ORIGIN = 'file://';

export async function loadToolsFile(path: string): Promise<ToolsFile> {
  return readToolsFile((await readJsonFile(path)).value, path === '-' ? 'stdin' : path);
}

/** A JSON file of tools, as a page of one frame whose tools cannot be called. */
export async function open(spec: string): Promise<Target> {
  const file = await loadToolsFile(spec);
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
  const frames: Frame[] = [{ ...place, status: 'ready', tools, refusals: [], notices: [] }];
  const host: ToolHost = {
    frames: () => frames,
    subscribe: () => () => {},
    settled: async () => true,
    call: () => Promise.reject(new InputError(`${spec} describes tools, and cannot run them.`)),
  };
  return {
    kind: 'file',
    host,
    actions: file.actions,
    fresh: async () => host,
    close: async () => {},
  };
}
