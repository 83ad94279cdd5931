import { Outline } from '../calls/result/outline.ts';
import { contentOf } from '../calls/result/shapes.ts';
import { tryParseJson } from '../base/json/try-parse.ts';
import { IMAGE_TYPES, type ModelImage } from './model.ts';

const MAX_IMAGES = 4;
/** Anthropic's limit, which is the lowest. */
const MAX_IMAGE_CHARS = 5 * 1024 * 1024;

const DATA_URL = /data:(image\/[\w.+-]{1,50});base64,([A-Za-z0-9+/=]+)/g;
const DATA_FIELD = /"(data|blob)"\s*:\s*("[A-Za-z0-9+/=\\]+")/g;
/** Shorter data that is no image does not crowd out a result's text. */
const LONG_DATA = 1000;

/**
 * Takes the images out of a result: MCP's image parts, and `data:` URLs. As text they would mean
 * nothing to a model, and would use up the room for the rest. A short note stands in for each.
 */
export function splitImages(result: string): { text: string; images: ModelImage[] } {
  const images: ModelImage[] = [];
  const take = (type: string, data: string): string => {
    const mimeType = IMAGE_TYPES.find((each) => each === type.replace('jpg', 'jpeg'));
    if (!mimeType) return `(left out: models do not take ${type})`;
    if (data.length > MAX_IMAGE_CHARS) return '(left out: the image is too large)';
    if (images.length === MAX_IMAGES) return '(left out: too many images)';
    return `(image ${images.push({ mimeType, data })} of this result)`;
  };

  const parts = mcpImages(result);
  const withoutParts = !parts
    ? result
    : result.replace(DATA_FIELD, (field, name: string, literal: string) => {
        const data = tryParseJson(literal) as string;
        const type = parts.get(data);
        if (!type && literal.length < LONG_DATA) return field;
        return `"${name}":"${type ? take(type, data.replace(/\s/g, '')) : '(left out: binary data)'}"`;
      });
  const text = withoutParts.replace(DATA_URL, (_, type: string, data: string) => take(type, data));
  return { text, images };
}

/** The type of each image by its data, if the result is MCP content that holds media. */
function mcpImages(result: string): Map<string, string> | undefined {
  const outline = result.includes('"mimeType"') ? Outline.of(result) : undefined;
  const parts = outline && contentOf(outline)?.parts;
  if (!parts) return undefined;
  const urls = parts.flatMap((part) => (part.type === 'image' ? [part.dataUrl] : []));
  return new Map(
    urls.map((url) => [url.slice(url.indexOf(',') + 1), url.slice(5, url.indexOf(';'))]),
  );
}
