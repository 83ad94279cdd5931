import { join } from 'shlex';

export type Shell = 'posix' | 'powershell';

/** The shell for which commands are printed. Git Bash and its like on Windows set `SHELL`. */
export function shellOf(platform: string, env: Record<string, string | undefined> = {}): Shell {
  return /^win/i.test(platform) && !env.SHELL && !env.MSYSTEM ? 'powershell' : 'posix';
}

function ownShell(): Shell {
  const { process, navigator } = globalThis as {
    process?: { platform: string; env: Record<string, string | undefined> };
    navigator?: { platform?: string };
  };
  return shellOf(process?.platform ?? navigator?.platform ?? '', process?.env);
}

/** A command line that gives a program exactly these words. */
export function commandLine(words: readonly string[], shell: Shell = ownShell()): string {
  if (shell === 'posix') return join([...words]);
  // PowerShell also ends a quote at a typographic one, and keeps a bare `--` for itself.
  const quoted = (word: string): string => `'${word.replace(/['‘-‛]/g, '$&$&')}'`;
  return words
    .map((word) => (/^(?:--)?[a-z][\w:/-]*$/i.test(word) ? word : quoted(word)))
    .join(' ');
}
