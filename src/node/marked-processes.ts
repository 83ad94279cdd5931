import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** The ids of the processes that have this line in their environment, which a detached child inherits too. */
export function markedProcesses(mark: string): number[] {
  if (process.platform === 'darwin') {
    const { stdout } = spawnSync('ps', ['-AEww', '-o', 'pid=,command='], {
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return (stdout ?? '')
      .split('\n')
      .flatMap((line) => (line.includes(mark) ? parseInt(line) : []));
  }
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').flatMap((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/environ`).includes(mark)
        ? Number(name)
        : [];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}
