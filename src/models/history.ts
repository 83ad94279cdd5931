import type { Message, ModelImage, ModelMessage, ToolMessage } from '../core/agent/model.ts';

/** Every request repeats the history, and providers limit a request's images and size. */
const MAX_IMAGES = 8;
const MAX_IMAGE_CHARS = 15_000_000;

const NOT_SHOWN = 'The images of this result could not be shown to you.';

/**
 * The history as one model may get it. Signatures and reasoning go back only to the server and model
 * that wrote them, since others refuse them. Only the latest images go, and none that was refused.
 */
export function sendable(
  history: readonly Message[],
  author: string,
  refused: WeakSet<object>,
): Message[] {
  let size = 0;
  const latest = imagesIn(history)
    .filter((image) => !refused.has(image))
    .slice(-MAX_IMAGES)
    .toReversed()
    .filter(({ data }) => (size += data.length) <= MAX_IMAGE_CHARS);
  return history.map((message) => {
    if (message.role === 'tool') return withOnly(latest, message);
    // A turn that was stored without its author goes back to any model of its provider.
    const isForeign = message.role === 'model' && (message.native?.author ?? author) !== author;
    return isForeign ? { ...message, native: undefined } : message;
  });
}

function withOnly(kept: ModelImage[], message: ToolMessage): ToolMessage {
  const { responses, images } = message;
  if (!images) return message;
  const shown = images.map((each) => each.filter((image) => kept.includes(image)));
  return {
    role: 'tool',
    responses: responses.map((response, index) =>
      shown[index]!.length < images[index]!.length ? { ...response, images: NOT_SHOWN } : response,
    ),
    images: shown,
  };
}

export function imagesIn(history: readonly Message[]): ModelImage[] {
  return history.flatMap((message) => (message.role === 'tool' && message.images?.flat()) || []);
}

export function dataUrl({ mimeType, data }: ModelImage): string {
  return `data:${mimeType};base64,${data}`;
}

/** What `provider` sent with this turn, if it wrote the turn. */
export function nativeOf<Content>({ native }: ModelMessage, provider: string): Content | undefined {
  return native?.provider === provider ? (native.content as Content) : undefined;
}

/**
 * The id of a call in the turn at position `at`. Seeded calls and some servers' calls have none, and
 * another provider's may be refused. Mistral takes only nine letters and digits.
 */
export function callId(turn: ModelMessage, provider: string, at: number, index: number): string {
  const own = turn.native?.provider === provider ? turn.calls[index]?.id : undefined;
  const digits = (number: number): string => number.toString(36).padStart(4, '0');
  return own ?? `c${digits(at)}${digits(index)}`;
}
