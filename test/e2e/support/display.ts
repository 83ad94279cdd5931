import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

/** The programs that a test on a virtual display needs, and that are not installed. */
export const MISSING_PROGRAMS = ['Xvfb', 'xdotool'].filter(
  (program) => spawnSync(program, ['-help'], { stdio: 'ignore' }).error,
);

/** Starts an X server of its own, on a free display. */
export async function startDisplay() {
  const options = ['-displayfd', '3', '-screen', '0', '1280x900x24', '-nolisten', 'tcp'];
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const [number] = await Promise.race([
    once(server.stdio[3], 'data'),
    exited.then(([status]) => Promise.reject(new Error(`Xvfb ended with status ${status}.`))),
  ]);
  const name = `:${String(number).trim()}`;
  return {
    name,
    /** Runs xdotool on this display, and gives its output. */
    xdotool: (...args) =>
      execFileSync('xdotool', args, { env: { ...process.env, DISPLAY: name }, encoding: 'utf8' }),
    async close() {
      server.kill();
      await exited;
    },
  };
}
