import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** The latest answer to a question that may change faster than it is answered. One is asked at a time. */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const queue = useRef<{ next: typeof ask | undefined; isBusy: boolean }>({ next: undefined, isBusy: false }).current;
  const drain = async () => {
    queue.isBusy = true;
    for (let next = queue.next; next; next = queue.next) {
      queue.next = undefined;
      // A session that was closed meanwhile has a successor, which is asked next.
      await next()?.then(setAnswer, () => {});
    }
    queue.isBusy = false;
  };
  useLayoutEffect(() => {
    queue.next = ask;
    if (!queue.isBusy) void drain();
  }, inputs);
  return answer;
}

export interface Viewport {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The part of a scrolling element's content that can be seen. */
export function useViewport<E extends HTMLElement>(): [RefObject<E | null>, Viewport] {
  const element = useRef<E | null>(null);
  const [viewport, setViewport] = useState<Viewport>({ left: 0, top: 0, width: 0, height: 0 });
  useEffect(() => {
    const scroller = element.current;
    if (!scroller) return;
    const measure = () =>
      setViewport({
        left: scroller.scrollLeft,
        top: scroller.scrollTop,
        width: scroller.clientWidth,
        height: scroller.clientHeight,
      });
    const observer = new ResizeObserver(measure);
    observer.observe(scroller);
    scroller.addEventListener("scroll", measure, { passive: true });
    return () => observer.disconnect();
  }, []);
  return [element, viewport];
}
