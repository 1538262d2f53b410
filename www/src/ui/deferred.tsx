// Code that the first verdict does not need is fetched when it is first used.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

type Component<Props> = (props: Props) => VNode;

const NOT_FETCHED = "Part of the page could not be fetched. Check the connection, and reload.";

/** A module, or an error in plain words. */
export function fetched<Module>(module: Promise<Module>): Promise<Module> {
  return module.catch((cause) => Promise.reject(new Error(NOT_FETCHED, { cause })));
}

/** The placeholder is shown until the component has come. */
export function deferred<Props extends object>(
  load: () => Promise<Component<Props>>,
): (props: Props & { placeholder?: VNode }) => VNode | undefined {
  const loaded = signal<Component<Props> | undefined>(undefined);
  const failure = () => <p class="empty bad">{NOT_FETCHED}</p>;
  const start = async () => {
    loaded.value = await load().catch(() => failure);
  };
  return (props) => {
    useEffect(() => void start(), []);
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : props.placeholder;
  };
}
