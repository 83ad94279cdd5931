/** Focuses a card unless the user is typing. No button gets the focus, so Enter cannot approve. */
export function borrowFocus(card: HTMLElement): () => void {
  const held = document.activeElement as HTMLInputElement | null;
  if (!(held?.matches('input, textarea') && held.value !== '')) card.focus();
  return () => {
    if (card.contains(document.activeElement)) held?.focus();
  };
}
