/**
 * @flow strict
 */

import type {Node} from 'react';

export type Props = $ReadOnly<{|
  +title?: ?string,
  ...ViewProps,
|}>;

opaque type Token = string;

class Queue<+T> {
  _items: Array<T> = [];
  static +shared: ?Queue<mixed>;

  push(item: ?T, done: (?Error) => void): ?number {
    return (item: any);
  }

  each(visit: T => mixed, options: {a: 1, ...}): void {}
}

export default function create(size: ?number): Queue<> {}

component Title(text: string) {
  return <h1>{text}</h1>;
}
