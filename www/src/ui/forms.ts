/** The text in a form's fields, by name, once the browser has been kept from sending it. */
export function submitted(event: Event): (name: string) => string {
  event.preventDefault();
  const data = new FormData(event.currentTarget as HTMLFormElement);
  return (name) => String(data.get(name) ?? "").trim();
}
