import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, KeyboardEvent, MouseEvent, ReactNode } from 'react';
import './Button.css';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  /** Counts every click of a quick series. For harmless steps, such as "Next match". */
  repeatable?: boolean;
}

/**
 * Acts once for a double click or a held Enter key. The first click often changes what is under the
 * pointer, so the second would delete the next item, or press the Stop that has replaced Run.
 */
export function Button({
  variant = 'plain',
  icon: Icon,
  className = '',
  repeatable = false,
  onClick,
  onKeyDown,
  children,
  ...props
}: ButtonProps): ReactNode {
  const click = (event: MouseEvent<HTMLButtonElement>): void => {
    // Preventing the default stops a submit button from submitting its form.
    if (event.detail > 1 && !repeatable) event.preventDefault();
    else onClick?.(event);
  };
  const keyDown = (event: KeyboardEvent<HTMLButtonElement>): void => {
    if (event.key === 'Enter' && event.repeat && !repeatable) event.preventDefault();
    else onKeyDown?.(event);
  };
  return (
    <button
      type="button"
      className={`button button-${variant} ${className}`}
      onClick={click}
      onKeyDown={keyDown}
      {...props}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, ...props }: IconButtonProps): ReactNode {
  return (
    <Button variant="quiet" className="button-icon" aria-label={label} title={label} {...props} />
  );
}
