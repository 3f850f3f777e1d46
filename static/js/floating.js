// A small window that this page draws into. It stays on top where the browser allows that.

import { fromTemplate } from "./dom.js";

export class FloatingWindow {
  #window;
  #size;
  #onOpen;

  /** `onOpen` gets the new document, which holds the page's template "floating". */
  constructor(button, size, onOpen) {
    this.#size = size;
    this.#onOpen = onOpen;
    button.addEventListener("click", () => this.#open(button));
    addEventListener("pagehide", () => this.#window?.close());
  }

  /** The page, and the window while it is open. */
  get documents() {
    return this.#window && !this.#window.closed ? [document, this.#window.document] : [document];
  }

  async #open(button) {
    if (this.documents.length > 1) return this.#window.focus();
    const { width, height } = this.#size;
    const onTop = await window.documentPictureInPicture?.requestWindow(this.#size).catch(() => {});
    const opened = onTop ?? open("", "_blank", `popup,width=${width},height=${height}`);
    if (!opened) {
      button.textContent = "Allow pop-ups, then try again";
      return;
    }
    const doc = opened.document;
    doc.documentElement.lang = "en";
    doc.title = "readroom";
    const sheets = [...document.querySelectorAll("link[rel=stylesheet]")];
    const styled = Promise.all(sheets.map(({ href }) => addStylesheet(doc, href)));
    doc.body.hidden = true;
    doc.body.append(fromTemplate("floating"));
    this.#window = opened;
    this.#onOpen(doc);
    await styled;
    doc.body.hidden = false;
  }
}

function addStylesheet(doc, href) {
  return new Promise((done) => {
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    doc.head.append(Object.assign(doc.createElement("link"), link));
  });
}
