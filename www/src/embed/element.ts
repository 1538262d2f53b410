// `<rungproof-check>`. This file is all that a page loads until one of them is scrolled into view.

class RungproofCheck extends HTMLElement {
  readonly #observer = new IntersectionObserver(
    (entries) => entries.some(({ isIntersecting }) => isIntersecting) && this.#start(),
    { rootMargin: "200px" },
  );

  connectedCallback(): void {
    this.style.display ||= "block";
    if (!this.shadowRoot) this.#observer.observe(this);
  }

  disconnectedCallback(): void {
    this.#observer.disconnect();
  }

  async #start(): Promise<void> {
    this.#observer.disconnect();
    const { mount } = await import("./widget.tsx");
    if (!this.shadowRoot) await mount(this);
  }
}

if (!customElements.get("rungproof-check")) customElements.define("rungproof-check", RungproofCheck);
