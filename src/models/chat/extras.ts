import { isJsonObject, ownValue, type Json, type JsonObject } from '../../core/base/json/value.ts';

/** Fields whose text is streamed in pieces. Any other text is sent whole, often in every chunk. */
const STREAMED = /^(reasoning|reasoning_content|reasoning_text|thinking|text|summary)$/;

/**
 * Adds a chunk's own fields to those of the chunks before it, so that they can go back with the turn:
 * DeepSeek's `reasoning_content`, OpenRouter's `reasoning_details`, Gemini's `extra_content`.
 */
export function addExtras(whole: JsonObject, chunk: JsonObject): void {
  for (const [key, value] of Object.entries(chunk)) {
    const before = ownValue(whole, key);
    if (value === null || key === '__proto__' || (value === '' && before !== undefined)) continue;
    if (Array.isArray(value)) {
      if (value.length > 0) whole[key] = addItems(Array.isArray(before) ? before : [], value);
    } else if (typeof value === 'string' && typeof before === 'string' && STREAMED.test(key)) {
      whole[key] = before + value;
    } else if (isJsonObject(value) && isJsonObject(before)) {
      addExtras(before, value);
    } else {
      whole[key] = value;
    }
  }
}

function addItems(list: Json[], items: Json[]): Json[] {
  for (const item of items) {
    const last = list.at(-1);
    if (isJsonObject(last) && isJsonObject(item) && continues(last, item)) addExtras(last, item);
    else list.push(item);
  }
  return list;
}

/** OpenRouter streams a block of reasoning as many items, and its signature covers the whole text. */
function continues(last: JsonObject, item: JsonObject): boolean {
  const isText = item.type === 'reasoning.text' || item.type === 'reasoning.summary';
  return isText && item.type === last.type && item.index === last.index && !last.signature;
}
