import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Cookie } from 'playwright-core';
import { tryParseJson } from '../../core/base/json/try-parse.ts';
import { ownValue } from '../../core/base/json/value.ts';
import { writeLogin } from '../write-file.ts';

const FILE = 'toolscope-session-cookies.json';
/** The user may close the window at any time, and after that nothing can be read. */
export const SNAPSHOT_MS = 500;

/**
 * Chrome drops session cookies when it quits, and most logins with them. This keeps them in a file
 * in the profile. Gives the function that saves them for the last time.
 */
export async function keepSessionCookies(
  context: BrowserContext,
  profile: string,
  { headed }: { headed?: boolean },
): Promise<() => Promise<void>> {
  const path = join(profile, FILE);
  let saved = read(path);
  const cookies = ownValue(tryParseJson(saved), 'cookies');
  // A damaged file costs only a login.
  if (Array.isArray(cookies))
    await context.addCookies(cookies as unknown as Cookie[]).catch(() => {});

  async function save(): Promise<void> {
    const all = await context.cookies();
    const text = JSON.stringify({
      version: 1,
      cookies: all.filter(({ expires }) => expires === -1),
    });
    if (text !== saved) writeLogin(path, text);
    saved = text;
  }
  const trySave = (): Promise<void> => save().catch(() => {});
  const timer = headed ? setInterval(trySave, SNAPSHOT_MS).unref() : undefined;
  context.once('close', () => clearInterval(timer));
  return trySave;
}

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
