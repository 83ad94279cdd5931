import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../core/base/errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
};

/** Why a file could not be read or written. Node's own message may name a temporary file. */
export function describeFileError(error: unknown): string {
  const { code = '', errno = 0 } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
