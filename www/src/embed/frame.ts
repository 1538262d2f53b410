// The iframe form of the embed. The fragment is that of a share link.

import { mount } from "./widget.tsx";

const host = document.body.appendChild(document.createElement("main"));
host.setAttribute("link", location.hash.slice(1));
document.body.style.margin = "0";
document.documentElement.style.colorScheme = "light dark";
addEventListener("hashchange", () => location.reload());
new ResizeObserver(() => parent.postMessage({ rungproofHeight: host.offsetHeight }, "*")).observe(host);
await mount(host);
