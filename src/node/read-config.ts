import { dirname, isAbsolute, join } from 'node:path';
import { readConfig, type Config } from '../core/runs/config/config.ts';
import { readJsonFile } from './read-file.ts';

export interface ConfigFile extends Config {
  /** Absent if there is no config. */
  path?: string;
}

/** Reads a config, and makes its paths start at the current folder. */
export async function readConfigFile(path: string): Promise<ConfigFile> {
  const config = readConfig((await readJsonFile(path)).value, path);
  const locate = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file));
  for (const setting of ['storageState', 'setup', 'profile', 'contract'] as const) {
    config[setting] &&= locate(config[setting]);
  }
  for (const role of Object.values(config.roles ?? {})) {
    for (const setting of ['storageState', 'setup', 'profile'] as const)
      role[setting] &&= locate(role[setting]);
  }
  if (config.webServer) config.webServer.cwd = locate(config.webServer.cwd ?? '.');
  return { ...config, path };
}
