import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { setTimeout } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { WebServer } from '../core/runs/config/config.ts';
import { InputError } from '../core/base/errors.ts';
import { withoutQuery } from '../core/base/sites.ts';
import { abortAfter } from '../core/tools/until.ts';
import { duration } from '../core/base/text.ts';
import { Failure } from './failure.ts';
import { markedProcesses } from './marked-processes.ts';

const START_MS = 60_000;
const POLL_MS = 100;
/** How long a server may take to end by itself before it is killed. */
const GRACE_MS = 3000;
/** How much of the end of its output is kept. */
const OUTPUT_SIZE = 8000;
/** A proxy gives these while the server behind it starts. */
const NOT_READY = [502, 503, 504];

export interface WebServerOptions {
  signal?: AbortSignal;
  /** The command is about to run, because nothing answered. */
  onStart?: () => void;
}

/** Starts a dev server unless `url` already answers. Gives the way to end what it started. */
export async function startWebServer(
  { command, cwd = '.', timeout = START_MS }: WebServer,
  url: string,
  { signal, onStart }: WebServerOptions = {},
): Promise<() => Promise<void>> {
  const limit = abortAfter(timeout, signal);
  if (await answers(url, limit)) return async () => {};
  signal?.throwIfAborted();
  if (!existsSync(cwd))
    throw new InputError(`There is no folder ${cwd} for "webServer" to run in.`);

  onStart?.();
  const id = randomUUID();
  const child = spawn(command, {
    cwd,
    shell: true,
    // In a process group of its own, so that what the command starts can be ended with it.
    detached: process.platform !== 'win32',
    // Vite ends when its input does, so that stays open.
    stdio: 'pipe',
    env: { BROWSER: 'none', ...process.env, TOOLSCOPE_WEB_SERVER: id },
  });
  const stop = stopperOf(child, `TOOLSCOPE_WEB_SERVER=${id}`);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output = (output + text).slice(-OUTPUT_SIZE)));
  }
  const failed = new AbortController();
  child.on('error', (error) => failed.abort(`could not be started: ${error.message}`));
  // A command that ends well may have left its server running, as `docker compose up -d` does.
  child.on(
    'exit',
    (status, killer) => status === 0 || failed.abort(`ended with ${killer ?? `status ${status}`}`),
  );
  const closed = new Promise((resolve) => child.on('close', resolve));

  const waiting = AbortSignal.any([limit, failed.signal]);
  while (!waiting.aborted) {
    if (await answers(url, waiting)) return stop;
    await setTimeout(POLL_MS);
  }
  const cause = failed.signal.aborted
    ? `${String(failed.signal.reason)} before ${withoutQuery(url)} answered`
    : `did not answer at ${withoutQuery(url)} within ${duration(timeout)} ("webServer.timeout")`;
  await stop();
  signal?.throwIfAborted();
  await Promise.race([closed, setTimeout(GRACE_MS, 0, { ref: false })]);
  const printed = stripVTControlCharacters(output).trim();
  throw new Failure(
    `The web server "${command}" ${cause}. ${printed ? `Its output:\n${printed}` : 'It printed nothing.'}`,
  );
}

/** The request carries no credential and its answer is not read, so any certificate will do. */
export function answers(url: string, signal: AbortSignal): Promise<boolean> {
  const { get } = url.startsWith('https:') ? https : http;
  const options = { signal, agent: false, rejectUnauthorized: false, autoSelectFamily: true };
  // Chrome takes every name under .localhost for this machine, and Node may not.
  const address = withoutQuery(url).replace(/^(\w+:\/\/)[^/:]+\.localhost\b(?!\.)/, '$1localhost');
  return new Promise((resolve) => {
    get(address, options, (response) => {
      resolve(!NOT_READY.includes(response.statusCode ?? 0));
      response.destroy();
    }).on('error', () => resolve(false));
  });
}

function stopperOf({ pid }: ChildProcess, mark: string): () => Promise<void> {
  /** False once none of the processes that the command started is left. */
  const signalGroup = (signal: NodeJS.Signals | 0): boolean => {
    if (pid === undefined) return false;
    if (process.platform === 'win32') {
      if (signal === 'SIGTERM') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
      return false;
    }
    const kill = (id: number): boolean => {
      try {
        return process.kill(id, signal);
      } catch {
        return false;
      }
    };
    return [-pid, ...markedProcesses(mark)].map(kill).includes(true);
  };
  // A process that exits has no time to wait.
  const onExit = (): void => void signalGroup(process.platform === 'win32' ? 'SIGTERM' : 'SIGKILL');
  process.on('exit', onExit);

  const stop = async (): Promise<void> => {
    const deadline = performance.now() + GRACE_MS;
    let isRunning = signalGroup('SIGTERM');
    while (isRunning && performance.now() < deadline) {
      await setTimeout(POLL_MS / 5);
      isRunning = signalGroup(0);
    }
    if (isRunning) signalGroup('SIGKILL');
    process.off('exit', onExit);
  };
  let stopping: Promise<void> | undefined;
  return () => (stopping ??= stop());
}
