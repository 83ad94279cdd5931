import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const NAME = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'toolscope', 'models');

/** The model to test with, as `{file, template?}`. The default is fetched on first use. */
export function findOrFetchModel() {
  const own = process.env.MODEL_GGUF;
  if (own && !existsSync(own)) throw new Error(`MODEL_GGUF names ${own}, which does not exist.`);
  if (own) return { file: own };

  const file = join(CACHE, `${basename(NAME)}.gguf`);
  if (!existsSync(file)) fetchModel(file);
  return { file, template: join(import.meta.dirname, 'chat-template.jinja') };
}

function fetchModel(file) {
  const python = process.env.PYTHON ?? 'python3';
  if (spawnSync(python, ['-c', 'import gguf, huggingface_hub']).status !== 0) {
    throw new Error(
      `Fetching ${NAME} needs Python with two packages. Run "${python} -m pip install gguf huggingface_hub", or set PYTHON to a Python that has them. To use a model of your own, set MODEL_GGUF to its file.`,
    );
  }
  process.stderr.write(`Fetching ${NAME} (270 MB) into ${CACHE}…\n`);
  mkdirSync(CACHE, { recursive: true });
  const script = join(import.meta.dirname, 'to-gguf.py');
  if (spawnSync(python, [script, NAME, file], { stdio: 'inherit' }).status !== 0) {
    throw new Error(
      `Could not fetch ${NAME} from huggingface.co. Check your connection, or set MODEL_GGUF to a model's file.`,
    );
  }
}
