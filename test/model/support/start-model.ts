import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import which from 'which';
import { findOrFetchModel } from './model-file.ts';

const CONTEXT_TOKENS = 4096;
/** A small model often goes on until something stops it. */
const REPLY_TOKENS = 200;

/** Runs llama-server on loopback for the whole run. Tests get it as `inject('llama')`. */
export default async function setup({ provide }) {
  const program = findProgram();
  const { file, template } = findOrFetchModel();
  const name = basename(file, '.gguf');
  const port = await freePort();
  const options = {
    '--model': file,
    '--alias': name,
    '--host': '127.0.0.1',
    '--port': port,
    '--ctx-size': CONTEXT_TOKENS,
    '--parallel': 1,
    '--temp': 0,
    ...(template && { '--chat-template-file': template, '--predict': REPLY_TOKENS }),
  };
  const args = ['--jinja', '--offline', ...Object.entries(options).flat().map(String)];
  const server = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const stop = () => void server.kill();
  process.once('exit', stop);

  const origin = `http://127.0.0.1:${port}`;
  await untilReady(server, origin);
  provide('llama', {
    origin,
    name,
    contextTokens: CONTEXT_TOKENS,
    replyTokens: template && REPLY_TOKENS,
  });
  return stop;
}

function findProgram() {
  const named = process.env.LLAMA_SERVER ?? 'llama-server';
  const program = which.sync(named, { nothrow: true });
  if (program) return program;
  throw new Error(
    `${named} was not found. Install llama.cpp, with "brew install llama.cpp" or "conda install -c conda-forge llama.cpp", or set LLAMA_SERVER to the program's path.`,
  );
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The server answers 503 while it loads the model. */
async function untilReady(server, origin) {
  let log = '';
  server.stderr.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-2000)));
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.stderr.closed) throw new Error(`llama-server ended before it was ready:\n${log}`);
    await setTimeout(200);
  }
}
