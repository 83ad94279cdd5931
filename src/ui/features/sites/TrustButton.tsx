import type { ReactNode } from 'react';
import { messageOf } from '../../../core/base/errors.ts';
import {
  anyPortPatternOf,
  describePattern,
  FILE_ORIGIN,
  patternOf,
} from '../../../core/base/sites.ts';
import { Button, type ButtonProps } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import type { Panel } from '../../panel.ts';

/** Asks the browser for a permission, and tells the user if it was not given. */
export async function requestTrust(panel: Panel, pattern: string): Promise<boolean> {
  const site = describePattern(pattern);
  try {
    const granted = await panel.services.sites.trust(pattern);
    const declined = `Chrome's prompt was denied or closed, so ${site} is still not trusted, and Toolscope runs nothing there. To use it, try again and choose Allow.`;
    panel.alert.setState(granted ? undefined : declined, true);
    return granted;
  } catch (error) {
    const files = pattern === patternOf(FILE_ORIGIN);
    const advice = 'Turn on "Allow access to file URLs" for Toolscope on chrome://extensions.';
    panel.alert.setState(`${site} could not be trusted. ${files ? advice : messageOf(error)}`);
    return false;
  }
}

interface TrustButtonProps extends Pick<ButtonProps, 'variant' | 'children'> {
  origin: string;
  /** For a dev server, whose port changes. */
  anyPort?: boolean;
}

export function TrustButton(props: TrustButtonProps): ReactNode {
  const { origin, anyPort, variant = 'primary', children = 'Trust this site' } = props;
  const panel = usePanel();
  const pattern = anyPort ? anyPortPatternOf(origin) : patternOf(origin);
  return (
    <Button
      variant={variant}
      title={`Trust ${describePattern(pattern)}`}
      data-agent-action={anyPort ? 'site.trustAnyPort' : 'site.trust'}
      data-origin={origin}
      onClick={() => requestTrust(panel, pattern)}
    >
      {children}
    </Button>
  );
}
