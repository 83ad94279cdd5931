import type { Page } from 'playwright-core';
import { attachSession, openSession } from './open-session.ts';
import type { Project } from './project-types.ts';
import type {
  AttachOptions,
  OpenOptions,
  PlaywrightPage,
  ProjectOpenOptions,
  Session,
} from './types.ts';

export type * from './project-types.ts';
export type * from './types.ts';

/** Opens a URL, an HTML file, a module of kit tools or a JSON file of tools. */
export function open(target: string, options: OpenOptions = {}): Promise<Session> {
  return openSession(target, options);
}

/** Inspects a page of your own Playwright, loaded or not. Its browser must have WebMCP on. */
export function attach(page: PlaywrightPage, options: AttachOptions = {}): Promise<Session> {
  return attachSession(page as Page, options);
}

/** Opens a config, by default `./toolscope.config.json`. The options win over it, as flags do. */
export async function openProject(
  configPath?: string,
  options: ProjectOpenOptions = {},
): Promise<Project> {
  return (await import('./project/library.ts')).openPublicProject(configPath, options);
}
