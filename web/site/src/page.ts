// What the playground asks of the page; see web/crates/impel-site/src/page.rs. The arrays that it
// passes are views of its memory, so they are copied before they are kept.

import { element, setText } from "./dom.js";
import { Drafts } from "./drafts.js";
import { offerDrafts } from "./offer.js";
import { Speaker } from "./speaker.js";
import type { App } from "./wasm/playground.js";

export class Page {
  /** Set once it has started. It must be called later, never from inside these methods. */
  app: App | undefined;
  readonly drafts = new Drafts();
  readonly speaker = new Speaker();

  now(): number {
    return performance.now() / 1000;
  }

  isTouchScreen(): boolean {
    return matchMedia("(pointer: coarse)").matches;
  }

  pickFiles(): void {
    element("picker", HTMLInputElement).click();
  }

  download(name: string, bytes: Uint8Array): void {
    const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  get fragment(): string {
    return location.hash.slice(1);
  }

  dropFragment(): void {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  }

  share(fragment: string): void {
    history.replaceState(null, "", `#${fragment}`);
    // Without HTTPS there is no clipboard.
    const copy = async () => navigator.clipboard.writeText(location.href);
    copy().then(
      () => this.app?.showNews("The link is copied. It holds the whole scene."),
      () => this.app?.showNews("The link is in the address bar. Copy it from there."),
    );
  }

  announce(news: string): void {
    element("news", HTMLElement).textContent = news;
  }

  describe(title: string, altText: string): void {
    if (document.title !== title) document.title = title;
    setText(element("alt-text", HTMLElement), altText);
  }

  keep(title: string, saved: string | undefined, unsaved: string | undefined): void {
    this.drafts.keep(title, saved, unsaved);
  }

  offerDrafts(): void {
    offerDrafts(this.drafts, true);
  }

  loadSample(instrument: number, samples: Float32Array, rate: number, pitch: number): void {
    this.speaker.load({ instrument, samples: samples.slice(), rate, pitch });
  }

  play(
    notes: Float64Array,
    effects: Float32Array,
    time: number,
    speed: number,
    hasJumped: boolean,
    volume: number,
  ): string | undefined {
    const copies = { notes: notes.slice(), effects: effects.slice() };
    return this.speaker.play({ ...copies, time, speed, hasJumped, volume });
  }
}
