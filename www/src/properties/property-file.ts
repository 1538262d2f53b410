// Small edits to the text of a property file. Comments and the order of keys are kept.

import { type Document, isMap, isScalar, isSeq, parseDocument, YAMLMap, YAMLSeq } from "yaml";

export type ListKey = "assume" | "inputs" | "parameters" | "stubs";
export type Fields = Record<string, string | boolean | string[]>;

export class PropertyFile {
  readonly #document: Document;
  readonly #root: YAMLMap;

  /** Throws if the text is not sound enough to edit. */
  constructor(text: string) {
    const document: Document = parseDocument(text);
    const { contents } = document;
    const empty = contents === null || (isScalar(contents) && contents.value === null);
    if (document.errors.length > 0 || !(empty || isMap(contents) || isSeq(contents))) {
      throw new Error("The property file has a syntax error. Mend that first.");
    }
    this.#root = isMap(contents) ? contents : new YAMLMap();
    if (isSeq(contents)) this.#root.set("properties", contents);
    document.contents = this.#root;
    this.#document = document;
  }

  toString(): string {
    if (this.#root.items.length === 0 && !this.#document.commentBefore && !this.#document.comment) return "";
    return this.#document.toString({ lineWidth: 0, flowCollectionPadding: false });
  }

  setting(key: string): string {
    return String(this.#root.get(key) ?? "");
  }

  /** An empty value takes the key out. */
  set(key: string, value: string): void {
    if (value === "") this.#root.delete(key);
    else this.#put(key, value);
  }

  list(key: ListKey): string[] {
    const node = this.#root.get(key, true);
    const items: unknown[] = isSeq(node) ? node.items : [node];
    return items.flatMap((item) => (isScalar(item) && item.value !== null ? [String(item.value)] : []));
  }

  add(key: ListKey, item: string): void {
    if (!this.list(key).some((other) => sameName(other, item)))
      this.#sequence(key).add(this.#document.createNode(item));
  }

  remove(key: ListKey, item: string): void {
    const sequence = this.#sequence(key);
    sequence.items = sequence.items.filter((other) => !sameName(String(other), item));
    if (sequence.items.length === 0) this.#root.delete(key);
  }

  /** The values under `fixed`, as they are typed. */
  fixed(): [name: string, value: string][] {
    const map = this.#root.get("fixed");
    return isMap(map) ? map.items.map(({ key, value }) => [String(key), String(value)]) : [];
  }

  /** Without a value, the variable is no longer fixed. */
  fix(name: string, value?: string): void {
    const found = this.#root.get("fixed");
    const map = isMap(found) ? found : new YAMLMap();
    map.items = map.items.filter(({ key }) => !sameName(String(key), name));
    if (value !== undefined) map.set(name, plain(value));
    if (map.items.length === 0) this.#root.delete("fixed");
    else this.#put("fixed", map);
  }

  /** Adds it under the first free id. */
  addProperty(fields: Fields): void {
    const properties = this.#sequence("properties");
    const taken = new Set(properties.items.map((item) => isMap(item) && String(item.get("id")).toUpperCase()));
    let number = properties.items.length + 1;
    while (taken.has(`P${number}`)) number++;
    const property = new YAMLMap();
    for (const [key, value] of Object.entries({ id: `P${number}`, ...fields })) {
      property.set(key, Array.isArray(value) ? this.#document.createNode(value, { flow: true }) : value);
    }
    properties.flow = false;
    properties.add(property);
  }

  #sequence(key: string): YAMLSeq {
    const found = this.#root.get(key, true);
    if (isSeq(found)) return found;
    const sequence = new YAMLSeq();
    sequence.flow = key !== "assume";
    if (isScalar(found) && found.value !== null) sequence.add(found);
    this.#put(key, sequence);
    return sequence;
  }

  /** A new key goes at the top, where it is not lost below a long list of properties. */
  #put(key: string, value: unknown): void {
    if (this.#root.has(key) || key === "properties") this.#root.set(key, value);
    else this.#root.items.unshift(this.#document.createPair(key, value));
  }
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** So that `true` and `12` are written without quotes. */
function plain(text: string): string | number | boolean {
  if (/^(true|false)$/i.test(text)) return sameName(text, "true");
  return String(Number(text)) === text ? Number(text) : text;
}
