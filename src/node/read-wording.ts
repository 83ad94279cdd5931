import { readWording } from '../core/agent/wording/file.ts';
import { overridesOf, type Wording } from '../core/agent/wording/overrides.ts';
import { count } from '../core/base/text.ts';
import { readTextFile } from './read-file.ts';

/** Reads a wording file, and says that it is in use. */
export async function readWordingFile(
  path: string,
  onNotice?: (text: string) => void,
): Promise<Wording> {
  const name = path === '-' ? 'stdin' : path;
  const wording = readWording(await readTextFile(path), name);
  const amount = count(overridesOf(wording).length, 'description');
  onNotice?.(`The model reads ${amount} from ${name} in place of the page’s.`);
  return wording;
}
