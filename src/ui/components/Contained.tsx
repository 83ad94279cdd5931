import { Component, type ReactNode } from 'react';
import { messageOf } from '../../core/base/errors.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

/** Keeps a failure to draw one part from blanking the whole panel. */
export class Contained extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children;
    const retry = <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>;
    return (
      <Notice tone="error" action={retry}>
        Toolscope could not display this: {this.state.failure}
      </Notice>
    );
  }
}
