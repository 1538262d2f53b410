// Files in from the user's disk, and out to it.

import { LARGEST_FILE, type Source } from "./workspace.ts";

const PROPERTY_KEY = /^(?:properties|format_version|assume|\s*- (?:id|kind)):/m;

export async function readSource(file: File): Promise<Source> {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is larger than the limit of 128 MB.`);
  // Unlike Blob.text, FileReader follows a UTF-16 byte order mark, as the core does.
  const text = new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Is it a folder?`));
    reader.readAsText(file);
  });
  return { name: file.name, text: await text, bytes: new Uint8Array(await file.arrayBuffer()) };
}

export function isPropertyFile({ name, text }: Source): boolean {
  return /\.ya?ml$/i.test(name) || PROPERTY_KEY.test(text.slice(0, 4096));
}

export function chooseFile(): Promise<File | undefined> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function withoutExtension(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}
