import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { CONFIG_FILE, readConfig, type Config } from '../core/config/config.ts';
import { readJsonFile } from './read-file.ts';

export interface ConfigFile extends Config {
  /** Absent if there is no config. */
  path?: string;
}

/** Reads the named config, or else the current folder's. Its paths then start at the current folder. */
export async function readConfigFile(named?: string): Promise<ConfigFile> {
  const path = named ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  if (path === undefined) return {};
  const config = readConfig((await readJsonFile(path)).value, path);
  const locate = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file));
  for (const setting of ['storageState', 'setup', 'profile', 'contract'] as const) {
    config[setting] &&= locate(config[setting]);
  }
  if (config.webServer) config.webServer.cwd = locate(config.webServer.cwd ?? '.');
  return { ...config, path };
}
