import { readWording } from '../core/wording/file.ts';
import { overridesOf, type Wording } from '../core/wording/overrides.ts';
import { count } from '../core/wording.ts';
import { readTextFile } from '../node/read-file.ts';
import { plainLine, report } from './output.ts';

/** Reads the file of `--wording`, and says on stderr that it is in use. */
export async function wordingFrom(path: string): Promise<Wording> {
  const name = path === '-' ? 'stdin' : path;
  const wording = readWording(await readTextFile(path), name);
  const amount = count(overridesOf(wording).length, 'description');
  report(plainLine(`The model reads ${amount} from ${name} in place of the page’s.`));
  return wording;
}
