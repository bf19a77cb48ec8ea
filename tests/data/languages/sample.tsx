import { forwardRef, useCallback, useState } from 'react';

export function useCounter(start: number) {
  const [count, setCount] = useState(start);
  const increment = useCallback(() => setCount(count + 1), [count]);
  return { count, increment };
}

export const Card: React.FC<Props> = ({ title }) => <h1>{title}</h1>;

export const Input = forwardRef<HTMLInputElement, Props>((props, ref) => {
  return <input ref={ref} />;
});

export function format(value: number): string {
  return String(value);
}
